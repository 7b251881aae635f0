//! Working through a queue of tasks on every thread that is free, or becomes free.
//!
//! Queues nest: a task may be a file, whose pieces are a queue of their own. All queues draw on the
//! engine's one allowance of threads, so a thread that runs out of files is replaced by one that
//! helps with a file's pieces. A thread never takes up a second file while it has one open.

use std::cell::RefCell;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, Scope};

use crate::Engine;
use crate::core::engine::Claim;
use crate::secret::leaving_no_trace;

thread_local! {
    /// Set while a task runs, because the task's own engine has only one thread.
    static ALLOWANCE: RefCell<Option<Engine>> = const { RefCell::new(None) };
}

/// The engine whose threads the work on files may take.
pub(crate) fn allowance() -> Engine {
    ALLOWANCE.with_borrow(Clone::clone).unwrap_or_else(Engine::current)
}

/// Runs a task. Its files may take the threads of `engine`, but it makes or verifies a signature on one.
pub(super) fn as_task<T>(engine: &Engine, task: impl FnOnce() -> T) -> T {
    struct Restore(Option<Engine>);
    impl Drop for Restore {
        fn drop(&mut self) {
            ALLOWANCE.set(self.0.take());
        }
    }
    let _restore = Restore(ALLOWANCE.replace(Some(engine.clone())));
    engine.alone().run(task)
}

/// Calls `work` for each task, and returns when all are done. Each thread that takes part makes its
/// own `tools`, such as a buffer. No thread starts unless a task is left for it.
pub(crate) fn share<I: Iterator + Send, Tools>(
    tasks: I,
    new_tools: impl Fn() -> Tools + Sync,
    work: impl Fn(&mut Tools, I::Item) + Sync,
) {
    let engine = allowance();
    let team = Team { engine: &engine, queue: Mutex::new(Queue { tasks, claims: Vec::new() }), new_tools, work };
    thread::scope(|scope| team.take_part(scope));
}

/// Runs `work`, which may ask for help at any time. If a thread is free at that moment, it runs `help`.
/// So `help` may never run, and must only do ahead of time what would otherwise be done later.
pub(crate) fn with_help<T>(work: impl FnOnce(&dyn Fn()) -> T, help: impl Fn() + Sync) -> T {
    let engine = allowance();
    let run_help = |_claim: Claim| leaving_no_trace(|| engine.alone().run(&help));
    thread::scope(|scope| {
        work(&|| {
            if let Some(claim) = engine.claim_thread() {
                let _ = thread::Builder::new().spawn_scoped(scope, || run_help(claim));
            }
        })
    })
}

struct Team<'a, I, NewTools, Work> {
    engine: &'a Engine,
    queue: Mutex<Queue<'a, I>>,
    new_tools: NewTools,
    work: Work,
}

struct Queue<'a, I> {
    tasks: I,
    /// One for each thread that works on this queue, except the first. Whichever thread finishes
    /// gives one back, so the caller does not count against the allowance while it waits.
    claims: Vec<Claim<'a>>,
}

impl<I, Tools, NewTools, Work> Team<'_, I, NewTools, Work>
where
    I: Iterator + Send,
    NewTools: Fn() -> Tools + Sync,
    Work: Fn(&mut Tools, I::Item) + Sync,
{
    fn take_part<'scope>(&'scope self, scope: &'scope Scope<'scope, '_>) {
        as_task(self.engine, || {
            let mut tools = None;
            while let Some((task, new_threads)) = self.next_task() {
                for _ in 0..new_threads {
                    self.start_thread(scope);
                }
                (self.work)(tools.get_or_insert_with(&self.new_tools), task);
            }
        });
        self.release_thread();
    }

    /// Also claims the free threads that the remaining tasks can keep busy, and returns their number.
    fn next_task(&self) -> Option<(I::Item, usize)> {
        let mut queue = lock(&self.queue);
        let task = queue.tasks.next()?;
        let most_tasks_left = queue.tasks.size_hint().1.unwrap_or(usize::MAX);
        let claimed_before = queue.claims.len();
        while queue.claims.len() < most_tasks_left
            && let Some(claim) = self.engine.claim_thread()
        {
            queue.claims.push(claim);
        }
        Some((task, queue.claims.len() - claimed_before))
    }

    fn start_thread<'scope>(&'scope self, scope: &'scope Scope<'scope, '_>) {
        let started = thread::Builder::new().spawn_scoped(scope, || leaving_no_trace(|| self.take_part(scope)));
        // If the system has no thread to give, those that we have do the work.
        if started.is_err() {
            self.release_thread();
        }
    }

    fn release_thread(&self) {
        lock(&self.queue).claims.pop();
    }
}

/// A panic in another thread reaches the caller anyway, when the threads are joined.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
    use std::time::{Duration, Instant};

    use super::*;

    fn on_threads(count: usize, work: impl FnOnce()) {
        Engine::default().with_threads(count.try_into().unwrap()).run(work);
    }

    /// Counts the tasks that run at the same time.
    #[derive(Default)]
    struct Gauge {
        now: AtomicUsize,
        most: AtomicUsize,
    }

    impl Gauge {
        fn during(&self, work: impl FnOnce()) {
            self.most.fetch_max(self.now.fetch_add(1, SeqCst) + 1, SeqCst);
            work();
            self.now.fetch_sub(1, SeqCst);
        }

        fn most(&self) -> usize {
            self.most.load(SeqCst)
        }
    }

    fn pause() {
        thread::sleep(Duration::from_micros(200));
    }

    #[test]
    fn threads_that_run_out_of_files_help_with_the_last_one_whichever_thread_has_it() {
        for large_file in 0..4 {
            let (pieces, deadline) = (Gauge::default(), Instant::now() + Duration::from_secs(60));
            let hash = |_: &mut (), file| {
                if file == large_file {
                    let until_all_help = (0..).take_while(|_| pieces.most() < 4 && Instant::now() < deadline);
                    share(until_all_help, || (), |_, _: u64| pieces.during(pause));
                }
            };
            on_threads(4, || share(0..4, || (), hash));
            assert_eq!(pieces.most(), 4);
        }
    }

    #[test]
    fn nested_queues_do_every_task_within_one_allowance_of_threads_and_open_files() {
        let (files, pieces, done) = (Gauge::default(), Gauge::default(), AtomicUsize::new(0));
        let hash_piece = |_: &mut (), _| {
            pieces.during(pause);
            done.fetch_add(1, SeqCst);
        };
        let hash_file = |_: &mut (), length| files.during(|| share(0..length, || (), hash_piece));
        on_threads(5, || share(1..=40, || (), hash_file));
        assert_eq!(done.into_inner(), 40 * 41 / 2);
        assert!(files.most() <= 5 && pieces.most() <= 5, "{} files, {} pieces", files.most(), pieces.most());
    }

    #[test]
    fn single_task_claims_no_thread() {
        let count_free_threads = |_: &mut (), _| {
            let engine = allowance();
            assert_eq!(Vec::from_iter(std::iter::from_fn(|| engine.claim_thread())).len(), 7);
        };
        on_threads(8, || share(0..1, || (), count_free_threads));
    }
}
