//! Making the processes of a shell command end when we do, on Unix.
//!
//! With a terminal they stay in our process group: only that group may read a PIN, and Ctrl-C
//! reaches all of it. Without one they get a group of their own, so that we can end a whole pipeline.

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use nix::sys::signal::{self, SigHandler, SigSet, Signal};
use nix::unistd::Pid;
use rustix::process::getpgid;

/// The script of the group's leader. It ends the group once our end of its pipe is closed. That
/// covers SIGKILL, which we cannot pass on, and jobs started with `&`, which ignore SIGINT and SIGQUIT.
const GUARD: &str = "trap '' INT QUIT; read -r nothing; kill -s TERM 0";

#[allow(unsafe_code)]
pub fn shell(script: &OsStr) -> Command {
    let mut command = Command::new("/bin/sh");
    command.arg("-c").arg(script);
    // It would inherit the signals that we block, and so outlive Ctrl-C.
    // SAFETY: between fork and exec this allocates nothing, and makes only calls that a signal handler may make.
    unsafe { command.pre_exec(|| Ok(SigSet::empty().thread_set_mask()?)) };
    command
}

/// A command's shell and its process group. When this is dropped, whatever is left of them keeps running.
pub struct Processes {
    shell: Option<Pid>,
    guard: Option<Child>,
}

impl Processes {
    pub fn start(command: &mut Command) -> io::Result<(Child, Self)> {
        keep_exit_statuses()?;
        let mut processes = Self { shell: None, guard: None };
        let has_terminal = File::open("/dev/tty").is_ok();
        if !has_terminal {
            let mut guard = shell(GUARD.as_ref());
            guard.env_clear().stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
            let guard = processes.guard.insert(guard.process_group(0).spawn()?);
            command.process_group(id_of(guard).as_raw());
        }
        let child = command.spawn()?;
        processes.shell = Some(id_of(&child));
        Ok((child, processes))
    }

    /// To be called once the shell has exited, since another process may then get its ID.
    pub fn forget_shell(&mut self) {
        self.shell = None;
    }

    pub fn send(&self, signal: Signal) {
        let group = self.guard.as_ref().map(id_of);
        if let Some(group) = group {
            let _ = signal::killpg(group, signal);
        }
        // The shell may have replaced itself by a program that leaves the group, as `timeout` does.
        if let Some(shell) = self.shell
            && (group.is_none() || group_of(shell) != group)
        {
            let _ = signal::kill(shell, signal);
        }
    }
}

impl Drop for Processes {
    fn drop(&mut self) {
        if let Some(guard) = &mut self.guard {
            let _ = guard.kill();
            let _ = guard.wait();
        }
    }
}

fn id_of(child: &Child) -> Pid {
    Pid::from_raw(child.id() as i32)
}

fn group_of(process: Pid) -> Option<Pid> {
    let group = getpgid(rustix::process::Pid::from_raw(process.as_raw())).ok()?;
    Some(Pid::from_raw(group.as_raw_nonzero().get()))
}

/// If our parent ignores SIGCHLD then so do we, and the system would discard the command's exit status.
#[allow(unsafe_code)]
fn keep_exit_statuses() -> io::Result<()> {
    // SAFETY: the default action runs none of our code, and the earlier handler is not used.
    unsafe { signal::signal(Signal::SIGCHLD, SigHandler::SigDfl) }?;
    Ok(())
}
