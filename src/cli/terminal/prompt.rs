//! Reading a line from the terminal without showing it.

#[cfg(unix)]
pub use unix::{Turn, with_echo};

#[cfg(not(unix))]
pub struct Turn;

#[cfg(not(unix))]
impl Turn {
    pub fn wait() -> std::io::Result<Self> {
        Ok(Self)
    }

    pub fn ask(&self, prompt: &str) -> std::io::Result<crate::Zeroizing<Vec<u8>>> {
        Ok(rpassword::prompt_password(prompt)?.into_bytes().into())
    }
}

/// The terminal edits the line, and we take its bytes as they are. `rpassword` would drop tabs, and
/// cannot put the terminal back when a signal comes.
#[cfg(unix)]
mod unix {
    use std::fs::File;
    use std::io::{self, IsTerminal, Read, Write};
    use std::os::fd::BorrowedFd;
    use std::sync::{Mutex, MutexGuard, PoisonError};
    use std::time::Duration;

    use crate::Zeroizing;
    use nix::sys::signal::{SigSet, Signal};
    use rustix::fs::{self, FlockOperation};
    use rustix::io::Errno;
    use rustix::process::{self, FlockType};
    use rustix::stdio;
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
            if termios::tcgetpgrp(&self.terminal)? != process::getpgrp() {
                return Err(io::Error::other("this job is in the background"));
            }
            Ok(termios::tcsetattr(&self.terminal, OptionalActions::Now, mode)?)
        }
    }

    fn open_prompt() -> MutexGuard<'static, Option<Modes>> {
        OPEN.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The right to ask on this terminal. Jobs that run side by side, as under `make -j`, would otherwise read
    /// each other's answers, and turn the echo on under each other.
    ///
    /// It is a POSIX lock on the terminal. `flock` would not do, because the jobs share one open file.
    pub struct Turn(BorrowedFd<'static>);

    impl Turn {
        pub fn wait() -> io::Result<Self> {
            let terminal = own_terminal();
            // Where a terminal cannot be locked, the error is another, and we go ahead.
            while let Err(Errno::AGAIN | Errno::ACCESS) =
                fs::fcntl_lock(terminal, FlockOperation::NonBlockingLockExclusive)
            {
                let holder = process::fcntl_getlk(terminal, &FlockType::WriteLock.into())?.and_then(|lock| lock.pid);
                // Only one job is in the foreground, so waiting for another would never end.
                if holder.is_some() && process::getpgid(holder).is_ok_and(|job| job != process::getpgrp()) {
                    return Err(io::Error::other("another job on this terminal is asking for one too"));
                }
                std::thread::sleep(Duration::from_millis(20));
            }
            Ok(Self(terminal))
        }

        pub fn ask(&self, prompt: &str) -> io::Result<Zeroizing<Vec<u8>>> {
            ask(prompt)
        }
    }

    impl Drop for Turn {
        fn drop(&mut self) {
            let _ = fs::fcntl_lock(self.0, FlockOperation::NonBlockingUnlock);
        }
    }

    /// A standard stream that is the terminal's own device, since `/dev/tty` is one file for all terminals.
    fn own_terminal() -> BorrowedFd<'static> {
        let for_all = fs::stat("/dev/tty").map(|found| found.st_rdev);
        let is_own = |stream: &BorrowedFd| stream.is_terminal() && fs::fstat(stream).map(|it| it.st_rdev) != for_all;
        [stdio::stderr(), stdio::stdout(), stdio::stdin()].into_iter().find(is_own).unwrap_or(stdio::stderr())
    }

    fn ask(prompt: &str) -> io::Result<Zeroizing<Vec<u8>>> {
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
        while terminal.read(&mut *byte)? == 1 {
            if *byte == *b"\n" {
                return Ok(line);
            }
            if line.len() == LONGEST_LINE {
                termios::tcflush(terminal, termios::QueueSelector::IFlush)?;
                return Err(io::Error::other(format!(
                    "a line typed in a terminal can have at most {LONGEST_LINE} bytes"
                )));
            }
            line.push(byte[0]);
        }
        // Ctrl-D or a closed terminal is no answer, and must not pass for an empty one.
        if line.is_empty() { Err(io::Error::other("the input ended")) } else { Ok(line) }
    }
}
