//! The authors' figures, and how much faster this library sets out to be.

/// M, in thousands of cycles, on the processors where the figures below were taken.
const M: f64 = 110.0;

const OPERATIONS: [&str; 5] = ["keygen", "sign", "verify", "sign-prepared", "verify-prepared"];
const HEURISTIC: [f64; 5] = [5.0, 1.3, 1.1, 1.5, 2.5];
const PAPER: [f64; 5] = [5.0, 2.0, 1.7, 2.7, 5.0];
const FINAL: [f64; 5] = [6.0, 2.1, 1.8, 2.5, 6.0];

/// Key generation, signing and verification by the authors' software (AVX2 assembly; C for the
/// two 2019 sets), in thousands of cycles: the best seen on an AMD EPYC of family 25 or 26.
const QTESLA: [(&str, [f64; 3], [f64; 5]); 7] = [
    ("qTESLA-I", [846.0, 185.0, 36.0], HEURISTIC),
    ("qTESLA-III-speed", [2807.0, 223.0, 70.0], HEURISTIC),
    ("qTESLA-III-size", [1889.0, 465.0, 73.0], HEURISTIC),
    ("qTESLA-p-I-2019", [3828.0, 827.0, 301.0], PAPER),
    ("qTESLA-p-III-2019", [22753.0, 2822.0, 1254.0], PAPER),
    ("qTESLA-p-I", [2816.0, 1061.0, 375.0], FINAL),
    ("qTESLA-p-III", [16114.0, 2229.0, 996.0], FINAL),
];

/// NewHope: the authors' AVX2 code on an AMD EPYC of family 26. TESLA# and TESLA: the papers'
/// figures for Haswell, a much older processor.
const OTHERS: [(&str, &str, f64, Option<f64>); 13] = [
    ("NewHope", "offer", 43.0, Some(1.3)),
    ("NewHope", "accept", 61.0, Some(1.3)),
    ("NewHope", "finish", 15.0, Some(1.3)),
    ("TESLA#-I", "sign-unguarded", 114.0, Some(2.0)),
    ("TESLA#-I", "sign", 114.0, None),
    ("TESLA#-I", "verify", 81.0, Some(2.0)),
    ("TESLA#-II", "sign-unguarded", 268.0, Some(2.0)),
    ("TESLA#-II", "sign", 268.0, None),
    ("TESLA#-II", "verify", 202.0, Some(2.0)),
    ("TESLA-416", "sign-prepared", 730.0, Some(1.0)),
    ("TESLA-416", "verify-prepared", 247.0, Some(1.0)),
    ("TESLA-768", "sign-prepared", 2367.0, Some(1.0)),
    ("TESLA-768", "verify-prepared", 874.0, Some(1.0)),
];

/// The authors' time in M, and the target as a multiple of their speed.
pub fn of(name: &str, operation: &str) -> Option<(f64, Option<f64>)> {
    if let Some((_, authors, targets)) = QTESLA.iter().find(|row| row.0 == name) {
        let i = OPERATIONS.iter().position(|&known| known == operation)?;
        return Some((authors[[0, 1, 2, 1, 2][i]] / M, Some(targets[i])));
    }
    OTHERS.iter().find(|row| (row.0, row.1) == (name, operation)).map(|&(_, _, authors, target)| (authors / M, target))
}

/// The target for two threads, as a multiple of one thread's speed.
pub fn on_two_threads(name: &str, operation: &str) -> Option<f64> {
    match (name, operation) {
        ("qTESLA-p-III", "keygen") => Some(1.5),
        ("qTESLA-p-III", "sign") => Some(1.2),
        _ => None,
    }
}
