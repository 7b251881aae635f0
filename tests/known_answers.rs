//! The official known-answer files of qTESLA, regenerated and compared by digest.
//!
//! The digests are of the files in the repository `qtesla/qTesla`: `KAT/ref/KAT64` at commit
//! `9de864f` for the paper's sets, and `KAT/ref` at `d8fd7a5` for the final ones.
#![cfg(feature = "cli")]

use std::io::Write;
use std::process::Command;

use qtesla::{Backend, Engine};
use sha2::{Digest, Sha256};

const OFFICIAL: [(&str, &str); 7] = [
    ("I", "0987abaa296c1ffeb59c702eea3bdd53af5b7d565a0b10ab469b0931bf32136b"),
    ("III-speed", "ec8624157b455e07e1b7aeb59d806af72f546edbda740f58e9ec3fe2b1dcbc2d"),
    ("III-size", "ff76ce9226a8563d65c218821a0ef9f5b1c03506e3e588ce117b62c18d54b1c2"),
    ("p-I-2019", "ce384568386a53281bc3849952ab5c39c3a46091854bf41c822dc282959e917f"),
    ("p-III-2019", "22b1aa60ff8870aadb85249cfe2d563724805f302218c55be07db42556f4cc33"),
    ("p-I", "e404a3314128cad517d26b96890e5fc98969000e23c09e8f3f0408fc7c3b3833"),
    ("p-III", "e42af6f539969f03f55cd793186bd948e58ec26941642ee4a2361e68bd47c5bc"),
];

fn check_on(engine: &Engine, files: &[(&str, &str)]) {
    let check = |set: &str, official: &str| {
        // For another processor, this names the emulator.
        let runner = std::env::var("QTESLA_RUNNER").unwrap_or_default();
        let program = std::env::var("QTESLA_PROGRAM").unwrap_or(env!("CARGO_BIN_EXE_qtesla").into());
        let mut words = runner.split_whitespace().chain([&*program]);
        let mut kat = Command::new(words.next().unwrap());
        let output = kat.args(words).args(["kat", "-a", set, "--backend", engine.backend().name()]).output().unwrap();
        assert_eq!(hex::encode(Sha256::digest(output.stdout)), official, "{set} on {}", engine.backend());
    };
    std::thread::scope(|scope| {
        for (set, official) in files {
            scope.spawn(move || check(set, official));
        }
    });
}

#[test]
fn best_back_end_gives_the_official_files() {
    check_on(&Engine::default(), &OFFICIAL);
}

fn check_on_other_back_ends(files: &[(&str, &str)]) {
    for backend in Backend::all().filter(|&backend| backend != Engine::default().backend()) {
        match Engine::new(backend) {
            Some(engine) => check_on(&engine, files),
            // Past the capture of the test harness, so that it is seen.
            None => _ = writeln!(std::io::stderr(), "NOT RUN on {backend}, which this processor lacks"),
        }
    }
}

#[test]
fn other_back_ends_give_the_first_official_file() {
    check_on_other_back_ends(&OFFICIAL[..1]);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn other_back_ends_give_the_other_official_files() {
    check_on_other_back_ends(&OFFICIAL[1..]);
}

#[test]
fn manual_gives_those_digests() {
    let manual = include_str!("../docs/schemes.md");
    for (set, official) in OFFICIAL {
        assert!(manual.contains(&format!("| {set} | `{official}` |")), "{set}");
    }
}
