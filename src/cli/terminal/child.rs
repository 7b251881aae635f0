//! A shell command of the user's, which shares our terminal and ends when we do.

use std::ffi::OsStr;
use std::io::{self, Read, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::{NamedTempFile, TempPath};

/// The process, and the file that is deleted after it.
static RUNNING: Mutex<Option<(u32, TempPath)>> = Mutex::new(None);

fn running() -> MutexGuard<'static, Option<(u32, TempPath)>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(unix)]
#[allow(unsafe_code)]
pub fn shell(script: &OsStr) -> Command {
    use std::os::unix::process::CommandExt;
    let mut command = Command::new("/bin/sh");
    command.arg("-c").arg(script);
    // It would inherit the signals that we block, and so outlive Ctrl-C.
    // SAFETY: between fork and exec this allocates nothing, and makes only calls that a signal handler may make.
    unsafe { command.pre_exec(|| Ok(nix::sys::signal::SigSet::empty().thread_set_mask()?)) };
    command
}

#[cfg(windows)]
pub fn shell(script: &OsStr) -> Command {
    use std::os::windows::process::CommandExt;
    let mut command = Command::new("cmd");
    // With /S, it takes all between the outer quotes as it is.
    command.args(["/S", "/C"]).raw_arg(["\"".as_ref(), script, "\"".as_ref()].join(OsStr::new("")));
    command
}

/// Runs `command` with `input` as its standard input, and as the file that `variable` names. It is
/// killed once it has printed more than `most` bytes.
pub fn run(mut command: Command, variable: &str, input: &[u8], most: usize) -> io::Result<(ExitStatus, Vec<u8>)> {
    let mut child = {
        let mut running = running();
        let mut file = NamedTempFile::with_prefix("qtesla-")?;
        file.write_all(input)?;
        let child = command.env(variable, file.path()).stdin(file.reopen()?).stdout(Stdio::piped()).spawn()?;
        *running = Some((child.id(), file.into_temp_path()));
        drop(command);
        child
    };
    let mut output = Vec::new();
    let read = child.stdout.take().expect("it is piped").take(most as u64 + 1).read_to_end(&mut output);
    if read.is_err() || output.len() > most {
        let _ = child.kill();
    }
    let status = child.wait();
    *running() = None;
    read.and(status).map(|status| (status, output))
}

/// Passes on a signal that is about to end us. No command starts while the result lives.
#[cfg(unix)]
pub fn end_with(signal: nix::sys::signal::Signal) -> impl Sized {
    let mut running = running();
    if let Some((id, _file)) = running.take() {
        let _ = nix::sys::signal::kill(nix::unistd::Pid::from_raw(id as i32), signal);
    }
    running
}
