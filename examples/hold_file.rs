//! For `.ci/windows`: opens a file as a virus scanner does, so that nobody can rename or replace it for a moment.
//!
//! It waits for a file in the working folder whose name ends in its argument, and fails if none comes.

use std::process::ExitCode;
use std::time::{Duration, Instant};

fn main() -> ExitCode {
    let ending = std::env::args().nth(1).expect("the end of a file's name is needed");
    let mut options = std::fs::File::options();
    options.read(true);
    // Others may read and write, but not delete.
    #[cfg(windows)]
    std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, 1 | 2);

    println!("ready");
    let start = Instant::now();
    while start.elapsed() < Duration::from_secs(30) {
        let names = std::fs::read_dir(".").expect("the folder can be read").flatten().map(|entry| entry.file_name());
        let mut matches = names.filter(|name| name.to_string_lossy().ends_with(&ending));
        if let Some(_held) = matches.find_map(|name| options.open(name).ok()) {
            std::thread::sleep(Duration::from_millis(1500));
            return ExitCode::SUCCESS;
        }
    }
    ExitCode::FAILURE
}
