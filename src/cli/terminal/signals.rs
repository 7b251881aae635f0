//! Letting a signal end the process only when no file is half-written and the terminal echoes.
//! On Windows none is held back.

#[cfg(unix)]
use nix::sys::signal::{self, SigSet, Signal};

/// Held from a signal's arrival, so that the process does not end in another way first.
#[cfg(unix)]
static ARRIVED: std::sync::Mutex<()> = std::sync::Mutex::new(());

/// Makes a write past `ulimit -f` fail like any other, and not kill the process.
pub fn survive_size_limit() {
    #[cfg(unix)]
    let _ = SigSet::from(Signal::SIGXFSZ).thread_block();
}

/// While this lives, one thread receives the signals for all.
pub struct Watch(());

/// To be called before any other thread starts, since threads inherit what is blocked.
pub fn watch() -> Watch {
    #[cfg(unix)]
    {
        let _ = watched().thread_block();
        if std::thread::Builder::new().stack_size(1 << 17).spawn(pass_signals_on).is_err() {
            let _ = watched().thread_unblock();
        }
    }
    Watch(())
}

#[cfg(unix)]
impl Drop for Watch {
    fn drop(&mut self) {
        drop(ARRIVED.lock());
        let _ = watched().thread_unblock();
    }
}

#[cfg(unix)]
fn watched() -> SigSet {
    SigSet::from_iter([Signal::SIGHUP, Signal::SIGINT, Signal::SIGQUIT, Signal::SIGTERM, Signal::SIGTSTP])
}

/// Each signal does what it would have done, at a safe moment. If it only stops the process, or
/// is ignored as under `nohup`, the work goes on.
#[cfg(unix)]
fn pass_signals_on() {
    while let Ok(received) = watched().wait() {
        let _arrived = ARRIVED.lock();
        let _no_work = qtesla::files::pause_writing();
        let _no_child = ends_process(received).then(|| super::child::end_with(received));
        super::prompt::with_echo(|| {
            let _ = SigSet::from(received).thread_unblock();
            let _ = signal::raise(received);
            let _ = SigSet::from(received).thread_block();
        });
    }
}

#[cfg(unix)]
#[allow(unsafe_code)]
fn ends_process(signal: Signal) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and without a new one the call only fills it in.
    let handler = unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal as libc::c_int, std::ptr::null(), &mut action);
        action.sa_sigaction
    };
    signal != Signal::SIGTSTP && handler != libc::SIG_IGN
}
