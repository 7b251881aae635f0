//! Reading a line from the terminal without showing it.

#[cfg(unix)]
pub use unix::{ask, with_echo};

#[cfg(not(unix))]
pub fn ask(prompt: &str) -> std::io::Result<crate::Zeroizing<Vec<u8>>> {
    Ok(rpassword::prompt_password(prompt)?.into_bytes().into())
}

/// The terminal edits the line, and we take its bytes as they are. `rpassword` would drop tabs, and
/// cannot put the terminal back when a signal comes.
#[cfg(unix)]
mod unix {
    use std::fs::File;
    use std::io::{self, Read, Write};
    use std::sync::{Mutex, MutexGuard, PoisonError};

    use crate::Zeroizing;
    use nix::sys::signal::{SigSet, Signal};
    use rustix::termios::{self, InputModes, LocalModes, OptionalActions, Termios};

    /// Linux cuts a longer line short, and does not say so.
    const LONGEST_LINE: usize = 4094;

    /// Set while a prompt is open.
    static OPEN: Mutex<Option<Modes>> = Mutex::new(None);

    struct Modes {
        terminal: File,
        usual: Termios,
        silent: Termios,
    }

    impl Modes {
        fn of(terminal: File) -> io::Result<Self> {
            let usual = termios::tcgetattr(&terminal)?;
            let mut silent = usual.clone();
            silent.local_modes.remove(LocalModes::ECHO);
            silent.local_modes.insert(LocalModes::ICANON | LocalModes::ECHONL | LocalModes::ISIG);
            silent.input_modes.insert(InputModes::ICRNL);
            // Backspace then takes a whole character.
            #[cfg(any(target_os = "linux", target_os = "macos"))]
            silent.input_modes.insert(InputModes::IUTF8);
            Ok(Self { terminal, usual, silent })
        }

        fn set(&self, mode: &Termios) -> io::Result<()> {
            if termios::tcgetpgrp(&self.terminal)? != rustix::process::getpgrp() {
                return Err(io::Error::other("this job is in the background"));
            }
            Ok(termios::tcsetattr(&self.terminal, OptionalActions::Now, mode)?)
        }
    }

    fn open_prompt() -> MutexGuard<'static, Option<Modes>> {
        OPEN.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn ask(prompt: &str) -> io::Result<Zeroizing<Vec<u8>>> {
        // Put in the background, a read now fails. Stopped instead, we could not pass a signal on.
        SigSet::from(Signal::SIGTTIN).thread_block()?;
        let mut terminal = File::options().read(true).write(true).open("/dev/tty")?;
        let modes = Modes::of(terminal.try_clone()?)?;
        {
            let mut open = open_prompt();
            modes.set(&modes.silent)?;
            *open = Some(modes);
        }
        let line = terminal.write_all(prompt.as_bytes()).and_then(|()| read_line(&terminal));
        let mut open = open_prompt();
        let restored = open.take().map_or(Ok(()), |modes| modes.set(&modes.usual));
        restored.and(line)
    }

    /// Calls `work` with the terminal as it was before the open prompt, if there is one.
    pub fn with_echo(work: impl FnOnce()) {
        let open = open_prompt();
        let Some(modes) = &*open else { return work() };
        let _ = modes.set(&modes.usual);
        work();
        let _ = modes.set(&modes.silent);
    }

    /// A byte at a time, since text that was typed ahead can hold the next answer too.
    fn read_line(mut terminal: &File) -> io::Result<Zeroizing<Vec<u8>>> {
        let (mut line, mut byte) = (Zeroizing::new(Vec::with_capacity(LONGEST_LINE)), Zeroizing::new([0]));
        while terminal.read(&mut *byte)? == 1 && *byte != *b"\n" {
            if line.len() == LONGEST_LINE {
                termios::tcflush(terminal, termios::QueueSelector::IFlush)?;
                return Err(io::Error::other(format!(
                    "a line typed in a terminal can have at most {LONGEST_LINE} bytes"
                )));
            }
            line.push(byte[0]);
        }
        Ok(line)
    }
}
