//! Letting a signal end the process only when no file is half-written and the terminal echoes.
//! On Windows none is held back.

#[cfg(unix)]
use nix::sys::signal::{SigSet, Signal};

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

/// Every signal that would end the process, and the one for Ctrl-Z.
#[cfg(unix)]
fn watched() -> SigSet {
    use Signal::*;
    let mut signals = SigSet::all();
    // These are ignored, or keep a background job off the terminal, or are blocked for good.
    for other in [SIGCHLD, SIGCONT, SIGURG, SIGWINCH, SIGPIPE, SIGTTIN, SIGTTOU, SIGXFSZ] {
        signals.remove(other);
    }
    signals
}

/// Each signal does what it would have done, at a safe moment. If it only stops the process, or
/// is ignored as under `nohup`, the work goes on.
#[cfg(unix)]
fn pass_signals_on() {
    while let Some(received) = RawSignal::next_of(&watched()) {
        let _arrived = ARRIVED.lock();
        let _no_work = crate::files::disk::pause_writing();
        let for_child = Signal::try_from(received.0).unwrap_or(Signal::SIGTERM);
        let _no_child = received.ends_process().then(|| super::child::end_with(for_child));
        super::prompt::with_echo(|| received.deliver());
    }
}

/// A signal's number. `nix` has no names for the real-time signals.
#[cfg(unix)]
#[derive(Clone, Copy)]
struct RawSignal(libc::c_int);

#[cfg(unix)]
#[allow(unsafe_code)]
impl RawSignal {
    fn next_of(signals: &SigSet) -> Option<Self> {
        let mut number = 0;
        // SAFETY: both pointers come from references that outlive the call.
        (unsafe { libc::sigwait(signals.as_ref(), &mut number) } == 0).then_some(Self(number))
    }

    fn ends_process(self) -> bool {
        // SAFETY: all zeros are a valid `sigaction`, and without a new one the call only fills it in.
        let handler = unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(self.0, std::ptr::null(), &mut action);
            action.sa_sigaction
        };
        self.0 != libc::SIGTSTP && handler == libc::SIG_DFL
    }

    /// Lets it take effect in this thread.
    fn deliver(self) {
        let mut alone = *SigSet::empty().as_ref();
        // SAFETY: `alone` is an initialized set, and the number came from the system.
        unsafe {
            libc::sigaddset(&mut alone, self.0);
            libc::pthread_sigmask(libc::SIG_UNBLOCK, &alone, std::ptr::null_mut());
            libc::raise(self.0);
            libc::pthread_sigmask(libc::SIG_BLOCK, &alone, std::ptr::null_mut());
        }
    }
}
