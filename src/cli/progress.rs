//! A progress bar that appears on a terminal once work has taken a second.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

static ON_SCREEN: Mutex<Option<ProgressBar>> = Mutex::new(None);

/// Runs `print` with the bar, if there is one, out of its way.
pub fn hidden<T>(print: impl FnOnce() -> T) -> T {
    match &*ON_SCREEN.lock().unwrap_or_else(PoisonError::into_inner) {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}

/// Runs `work`, whose length is unknown, under a spinner.
pub fn during<T>(what: &str, work: impl FnOnce() -> T) -> T {
    let _progress = Progress::start(None, &format!("{{spinner}} {what} {{elapsed}}"));
    work()
}

pub struct Progress(Option<(ProgressBar, Sender<()>, JoinHandle<()>)>);

impl Progress {
    /// For reading this many bytes, or an unknown number.
    pub fn of_bytes(total: Option<u64>) -> Self {
        match total {
            Some(_) => Self::start(total, "{wide_bar} {bytes}/{total_bytes} {bytes_per_sec} {eta}"),
            None => Self::start(None, "{spinner} {bytes} {bytes_per_sec}"),
        }
    }

    pub fn of_steps(total: usize) -> Self {
        Self::start(Some(total as u64), "{wide_bar} {pos}/{len}")
    }

    pub fn advance(&self, amount: u64) {
        if let Some((bar, ..)) = &self.0 {
            bar.inc(amount);
        }
    }

    fn start(total: Option<u64>, template: &str) -> Self {
        if !io::stderr().is_terminal() {
            return Self(None);
        }
        let style = ProgressStyle::with_template(template).expect("the templates are fixed");
        let bar = ProgressBar::with_draw_target(total, ProgressDrawTarget::hidden()).with_style(style);
        let ((running, ended), shown) = (mpsc::channel(), bar.clone());
        let ticker = thread::Builder::new().spawn(move || {
            let lasts = |millis| ended.recv_timeout(Duration::from_millis(millis)) == Err(RecvTimeoutError::Timeout);
            if lasts(1000) {
                *ON_SCREEN.lock().unwrap_or_else(PoisonError::into_inner) = Some(shown.clone());
                shown.set_draw_target(ProgressDrawTarget::stderr());
                shown.tick();
                while lasts(100) {
                    shown.tick();
                }
                shown.finish_and_clear();
                *ON_SCREEN.lock().unwrap_or_else(PoisonError::into_inner) = None;
            }
        });
        Self(ticker.ok().map(|ticker| (bar, running, ticker)))
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((_, running, ticker)) = self.0.take() {
            drop(running);
            let _ = ticker.join();
        }
    }
}
