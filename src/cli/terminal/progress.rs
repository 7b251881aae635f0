//! A progress bar that appears on a terminal once work has taken a second.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use crate::files::hashing::Progress;
use indicatif::{HumanBytes, ProgressBar, ProgressDrawTarget, ProgressStyle};

/// The bar of the work under way. It is taken away when the terminal is needed for longer than a line.
static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);

fn bar() -> MutexGuard<'static, Option<ProgressBar>> {
    BAR.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `print` with the bar, if there is one, out of its way.
pub fn hidden<T>(print: impl FnOnce() -> T) -> T {
    match &*bar() {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}

/// Clears the bar for the rest of its work.
pub fn end() {
    bar().take().inspect(|bar| bar.finish_and_clear());
}

/// Runs `work`, whose length is unknown, under a clock.
pub fn during<T>(what: &'static str, work: impl FnOnce() -> T) -> T {
    showing(|bar| set(bar, &format!("{what}, {{elapsed}}"), 0, 0), work)
}

pub fn of_steps<T>(total: u64, done: impl Fn() -> u64 + Sync, work: impl FnOnce() -> T) -> T {
    showing(|bar| set(bar, "{bar:20} {pos}/{len}", done(), total), work)
}

/// For reading `total` bytes, or an unknown number. They are counted only if they could be shown.
pub fn of_files<T>(progress: &Progress, total: impl FnOnce() -> Option<u64>, work: impl FnOnce() -> T) -> T {
    let total = io::stderr().is_terminal().then(total).flatten();
    let update = |bar: &ProgressBar| match total {
        Some(total) => set(bar, "{bar:20} {bytes}/{total_bytes} {bytes_per_sec}", progress.bytes_done(), total),
        None if progress.files() == 0 => set(bar, "{bytes} {bytes_per_sec}", progress.bytes_done(), 0),
        None => {
            let template = format!("{{bar:20}} {{pos}}/{{len}} files, {}", HumanBytes(progress.bytes_done()));
            set(bar, &template, progress.files_done(), progress.files());
        }
    };
    showing(update, work)
}

fn set(bar: &ProgressBar, template: &str, done: u64, total: u64) {
    bar.set_style(ProgressStyle::with_template(template).expect("our templates are sound"));
    bar.update(|state| {
        state.set_len(total);
        state.set_pos(done);
    });
}

fn showing<T>(update: impl Fn(&ProgressBar) + Sync, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    *bar() = Some(ProgressBar::hidden());
    let ((running, ended), update) = (mpsc::channel::<()>(), &update);
    let draw = move || {
        let mut pause = Duration::from_secs(1);
        while ended.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
            if let Some(bar) = &*bar() {
                update(bar);
                if bar.is_hidden() {
                    bar.set_draw_target(ProgressDrawTarget::stderr());
                }
            }
            pause = Duration::from_millis(100);
        }
        end();
    };
    thread::scope(|scope| {
        // Without a thread there is no bar, and no harm.
        let _ = thread::Builder::new().spawn_scoped(scope, draw);
        let _running = running;
        work()
    })
}
