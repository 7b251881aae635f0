//! Tells `qtesla bench` which compiler built it, and whether with a setting that `.cargo/config.toml` describes.

use std::process::Command;

fn main() {
    let output = std::env::var_os("RUSTC").and_then(|rustc| Command::new(rustc).arg("--version").output().ok());
    let version = output.map_or("unknown".into(), |output| String::from_utf8_lossy(&output.stdout).into_owned());
    println!("cargo::rustc-env=QTESLA_COMPILER={}", version.split_whitespace().take(2).collect::<Vec<_>>().join(" "));
    let flags = std::env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    if flags.contains("-locally-hot-callsite-threshold") || flags.contains("inlines_only_ml_dsa") {
        println!("cargo::rustc-env=QTESLA_INLINES_ML_DSA=1");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
