//! The choice of back end and of threads.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use super::backend::{Backend, Kernels};
use crate::secret::{leaving_no_trace, leaving_no_trace_within};

/// Chooses the CPU implementation (the back end) and the number of threads. Results are identical for all choices.
///
/// Outside [`Engine::run`], the library uses the fastest back end and only the calling thread. The one
/// exception is hashing a passphrase: Argon2id runs on a helper thread while the caller waits.
///
/// ```
/// use qtesla::{Algorithm, Backend, Engine, SigningKey};
///
/// let generate = || SigningKey::from_seed(Algorithm::default(), &[7; 32]);
/// let two_threads = Engine::default().with_threads(2.try_into()?);
/// let portable = Engine::new(Backend::Portable).expect("runs everywhere");
/// assert_eq!(two_threads.run(generate).verifying_key(), portable.run(generate).verifying_key());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Engine {
    pub(crate) kernels: Kernels,
    helpers: Option<Arc<Helpers>>,
}

/// The threads beside the caller's. They start on first use, so a small job does not pay for them.
struct Helpers {
    /// The most threads, the caller's included.
    most: usize,
    /// Asking the system for its cores reads several files, so that waits for first use too.
    cores: OnceLock<usize>,
    /// How many have a task. A caller waits for each task that it starts, so it starts none that
    /// would queue behind another caller's, which may be reading a stalled pipe.
    busy: AtomicUsize,
    pool: OnceLock<Option<rayon::ThreadPool>>,
}

impl Helpers {
    fn count(&self) -> usize {
        let cores = self.cores.get_or_init(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get));
        self.most.min(*cores) - 1
    }

    /// `None` if the system has no threads to give.
    fn pool(&self) -> Option<&rayon::ThreadPool> {
        let build = |count| rayon::ThreadPoolBuilder::new().num_threads(count).build().ok();
        self.pool.get_or_init(|| Some(self.count()).filter(|&count| count > 0).and_then(build)).as_ref()
    }

    fn claim(&self) -> Option<Claim<'_>> {
        let one_more = |busy| (busy < self.count()).then_some(busy + 1);
        self.busy.fetch_update(Ordering::Relaxed, Ordering::Relaxed, one_more).ok().map(|_| Claim(self))
    }
}

/// The right to one of the helpers.
pub(crate) struct Claim<'a>(&'a Helpers);

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.0.busy.fetch_sub(1, Ordering::Relaxed);
    }
}

/// More threads than this would only cost memory.
const MOST_THREADS: usize = 64;
/// How often a thread yields while it waits for the others, before it sleeps.
const BRIEF_WAIT: usize = 500;
/// How long a helper looks for more work before it sleeps. Waking it takes as long as a signing attempt.
const STAY_AWAKE: Duration = Duration::from_micros(500);

thread_local! {
    static CURRENT: RefCell<Option<Engine>> = const { RefCell::new(None) };
    static IS_STAYING_AWAKE: Cell<bool> = const { Cell::new(false) };
}

/// Keeps this helper ready for the next step of an operation, until it has been idle for a moment.
fn stay_awake() {
    if IS_STAYING_AWAKE.replace(true) {
        return;
    }
    let mut idle_since = Instant::now();
    while idle_since.elapsed() < STAY_AWAKE {
        match rayon::yield_now() {
            Some(rayon::Yield::Executed) => idle_since = Instant::now(),
            _ => std::thread::yield_now(),
        }
    }
    IS_STAYING_AWAKE.set(false);
}

/// A thread of the caller's own rayon pool would run that pool's other tasks while it waits for ours. Those may
/// need a lock that the caller holds. So it waits for a plain thread instead, unless none can be started.
fn on_another_thread<T: Send>(work: impl FnOnce() -> Option<T> + Send) -> Option<T> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().spawn_scoped(scope, work).ok()?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

impl Engine {
    /// Returns an engine that uses `backend` on one thread, or `None` if this processor does not support
    /// it.
    pub fn new(backend: Backend) -> Option<Self> {
        Kernels::new(backend).map(Self::on)
    }

    pub(crate) fn on(kernels: Kernels) -> Self {
        Self { kernels, helpers: None }
    }

    /// Lets each operation use up to `threads` threads, including the caller's, and at most 64. Clones of
    /// the result share the helper threads, and never wait for one that is busy.
    #[must_use]
    pub fn with_threads(self, threads: NonZeroUsize) -> Self {
        self.with_helpers(threads, threads.get().into())
    }

    /// Like [`with_threads`](Self::with_threads), with one thread for each core, up to `most`.
    #[must_use]
    pub fn with_cores(self, most: NonZeroUsize) -> Self {
        self.with_helpers(most, OnceLock::new())
    }

    fn with_helpers(self, most: NonZeroUsize, cores: OnceLock<usize>) -> Self {
        let helpers = Helpers { most: most.get().min(MOST_THREADS), cores, busy: 0.into(), pool: OnceLock::new() };
        let helpers = (helpers.most > 1).then(|| Arc::new(helpers));
        Self { helpers, ..self }
    }

    /// The same back end on one thread.
    pub(crate) fn alone(&self) -> Self {
        Self::on(self.kernels)
    }

    /// The right to start one more thread of this engine's allowance, unless all are busy.
    pub(crate) fn claim_thread(&self) -> Option<Claim<'_>> {
        self.helpers.as_ref()?.claim()
    }

    /// The back end that this engine uses.
    pub fn backend(&self) -> Backend {
        self.kernels.backend()
    }

    /// The largest number of threads that one operation uses.
    pub fn threads(&self) -> usize {
        self.helpers.as_ref().map_or(1, |helpers| helpers.count() + 1)
    }

    /// Calls `work`. While it runs, all calls into the library from this thread use this engine.
    pub fn run<T>(&self, work: impl FnOnce() -> T) -> T {
        struct Restore(Option<Engine>);
        impl Drop for Restore {
            fn drop(&mut self) {
                CURRENT.set(self.0.take());
            }
        }
        let _restore = Restore(CURRENT.replace(Some(self.clone())));
        work()
    }

    pub(crate) fn current() -> Self {
        CURRENT.try_with(|current| current.borrow().clone()).ok().flatten().unwrap_or_default()
    }

    /// Calls `work` on each item, on whichever of the threads is free.
    pub(crate) fn for_each<I>(&self, items: I, work: impl Fn(I::Item) + Sync)
    where
        I: IntoIterator<IntoIter: Send>,
    {
        let items = items.into_iter();
        let Some((helpers, pool)) = self.helpers.as_ref().and_then(|helpers| Some((helpers, helpers.pool()?))) else {
            return items.for_each(work);
        };

        // A thread of the caller's own pool must not wait for ours: see `on_another_thread`.
        if rayon::current_thread_index().is_some() && pool.current_thread_index().is_none() {
            return items.for_each(work);
        }

        let (count, _) = items.size_hint(); // public division
        let queue = Mutex::new(items);
        let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        let drain = || std::iter::from_fn(next).for_each(&work);
        let busy = AtomicUsize::new(0);
        pool.in_place_scope(|scope| {
            for claim in (1..count).map_while(|_| helpers.claim()) {
                busy.fetch_add(1, Ordering::Relaxed);
                scope.spawn(|_| {
                    leaving_no_trace(drain);
                    drop(claim);
                    rayon::spawn(stay_awake);
                    busy.fetch_sub(1, Ordering::Relaxed);
                });
            }
            drain();
            // Leaving the scope first would put this thread to sleep, and waking it takes as long
            // as a signing attempt.
            (0..BRIEF_WAIT).take_while(|_| busy.load(Ordering::Relaxed) > 0).for_each(|_| std::thread::yield_now());
        });
    }

    /// Calls `work` where rayon, which other crates use, has as many threads as this engine, or the
    /// `most` that are of use. Those end with it, and wipe their stacks.
    pub(crate) fn lend_to_rayon<T: Send>(&self, most: usize, mut work: impl FnMut() -> T + Send) -> T {
        let pool = || rayon::ThreadPoolBuilder::new().num_threads(self.threads().min(most));
        let run = |thread: rayon::ThreadBuilder| leaving_no_trace_within::<{ 64 << 10 }, _>(|| thread.run());
        let mut lend = || pool().build_scoped(run, |pool| pool.install(&mut work)).ok();
        let done = if rayon::current_thread_index().is_some() { on_another_thread(lend) } else { lend() };
        done.unwrap_or_else(|| {
            // The system has no threads to give, and rayon would panic if it looked for its own.
            let _alone = rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build();
            work()
        })
    }

    /// Calls both, side by side if there is a second thread.
    pub(crate) fn join(&self, mut first: impl FnMut() + Send, mut second: impl FnMut() + Send) {
        self.for_each([&mut first as &mut (dyn FnMut() + Send), &mut second], |work| work());
    }
}

impl Default for Engine {
    /// One thread on the best back end that this processor has.
    fn default() -> Self {
        Self::on(Kernels::best())
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine").field("backend", &self.backend()).field("threads", &self.threads()).finish()
    }
}
