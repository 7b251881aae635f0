//! Running a shell command of the user's, and collecting what it prints.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read, Write};
use std::process::{Child, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tempfile::{NamedTempFile, TempPath};

#[cfg(unix)]
use super::processes::Processes;

/// How often we check whether a silent command has exited, and how long its last bytes then have to arrive.
const PAUSE: Duration = Duration::from_millis(50);

/// What has to be ended and deleted if a signal ends us.
struct Running {
    #[cfg(unix)]
    processes: Processes,
    _input: TempPath,
}

static RUNNING: Mutex<Option<Running>> = Mutex::new(None);

fn running() -> MutexGuard<'static, Option<Running>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The number of bytes that a command should print.
#[derive(Clone, Copy)]
pub struct OutputSize {
    /// Once the command has exited and this much has arrived, we do not wait for processes that it left behind.
    pub expected: usize,
    /// The command is killed if it prints more.
    pub limit: usize,
}

#[cfg(unix)]
pub fn shell(script: &OsStr) -> Command {
    super::processes::shell(script)
}

#[cfg(windows)]
pub fn shell(script: &OsStr) -> Command {
    use std::os::windows::process::CommandExt;
    let mut command = Command::new("cmd");
    // With /S, it takes all between the outer quotes as it is.
    command.args(["/S", "/C"]).raw_arg(["\"".as_ref(), script, "\"".as_ref()].join(OsStr::new("")));
    command
}

/// Runs `command` with `input` as its standard input, and as the file that `variable` names.
pub fn run(command: Command, variable: &str, input: &[u8], size: OutputSize) -> io::Result<(ExitStatus, Vec<u8>)> {
    let mut child = start(command, variable, input)?;
    let output = collect_output(&mut child, size);
    if !output.as_ref().is_ok_and(|output| output.len() <= size.limit) {
        #[cfg(unix)]
        if let Some(running) = &*running() {
            running.processes.send(nix::sys::signal::Signal::SIGKILL);
        }
        let _ = child.kill();
    }
    let status = child.wait();
    *running() = None;
    Ok((status?, output?))
}

fn start(mut command: Command, variable: &str, input: &[u8]) -> io::Result<Child> {
    let mut running = running();
    let mut file = NamedTempFile::with_prefix("qtesla-")?;
    file.write_all(input)?;
    // On Windows, many programs cannot open a file while it is open for writing.
    let path = file.into_temp_path();
    command.env(variable, &path).stdin(File::open(&path)?).stdout(Stdio::piped());

    #[cfg(unix)]
    let (child, processes) = Processes::start(&mut command)?;
    #[cfg(not(unix))]
    let child = command.spawn()?;
    *running = Some(Running {
        #[cfg(unix)]
        processes,
        _input: path,
    });
    Ok(child)
}

/// The end of the output cannot be the only sign that the command is done, since an agent that it
/// started may keep the pipe open. Nor can its exit, since a filter may still be writing.
fn collect_output(child: &mut Child, size: OutputSize) -> io::Result<Vec<u8>> {
    let pieces = read_in_background(child.stdout.take().expect("it is piped"))?;
    let mut output = Vec::new();
    let mut deadline = None;
    while output.len() <= size.limit && deadline.is_none_or(|deadline| Instant::now() < deadline) {
        match pieces.recv_timeout(PAUSE) {
            Ok(piece) => output.extend(piece?),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
        if let Some(status) = exit_status(child)?
            && (!status.success() || output.len() >= size.expected)
        {
            deadline.get_or_insert(Instant::now() + PAUSE);
        }
    }
    Ok(output)
}

fn exit_status(child: &mut Child) -> io::Result<Option<ExitStatus>> {
    let status = child.try_wait()?;
    #[cfg(unix)]
    if let (Some(_), Some(running)) = (status, &mut *running()) {
        running.processes.forget_shell();
    }
    Ok(status)
}

fn read_in_background(mut pipe: ChildStdout) -> io::Result<Receiver<io::Result<Vec<u8>>>> {
    let (sender, receiver) = mpsc::sync_channel(1);
    std::thread::Builder::new().stack_size(1 << 17).spawn(move || {
        let mut buffer = [0; 1 << 13];
        loop {
            let piece = match pipe.read(&mut buffer) {
                Ok(0) => return,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                result => result.map(|length| buffer[..length].to_vec()),
            };
            if sender.send(piece).is_err() {
                return;
            }
        }
    })?;
    Ok(receiver)
}

/// Passes on a signal that is about to end us. No command starts while the result lives.
#[cfg(unix)]
pub fn end_with(signal: nix::sys::signal::Signal) -> impl Sized {
    let mut running = running();
    if let Some(Running { processes, _input }) = running.take() {
        processes.send(signal);
        // Its guard must outlive us, to end whatever ignores this signal.
        std::mem::forget(processes);
    }
    running
}
