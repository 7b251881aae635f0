//! Prints the microseconds of key generation (median), prepared signing (average) and prepared
//! verification (median) for the default set. The Java benchmark runs it between its own rounds.
//!
//! ```text
//! cargo run --release --example library_times KEYS MESSAGES
//! ```

use std::time::Instant;

use qtesla::{Algorithm, Randomness, SigningKey};

fn timed<T>(times: &mut Vec<f64>, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = std::hint::black_box(work());
    times.push(start.elapsed().as_secs_f64() * 1e6);
    result
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn numbered<const N: usize>(i: u32) -> [u8; N] {
    std::array::from_fn(|at| i.to_le_bytes().get(at).copied().unwrap_or(0))
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let counts = std::env::args().skip(1).map(|count| count.parse()).collect::<Result<Vec<u32>, _>>()?;
    let [keys @ (1..), messages @ (1..)] = counts[..] else { return Err("give two counts: KEYS MESSAGES".into()) };
    let (mut keygen, mut sign, mut verify) = (Vec::new(), Vec::new(), Vec::new());

    for i in 0..keys {
        timed(&mut keygen, || SigningKey::from_seed(Algorithm::default(), &numbered(i)));
    }
    let key = SigningKey::generate(Algorithm::default())?;
    let (signer, verifier) = (key.prepare(), key.verifying_key().prepare());
    for message in (0..messages).map(numbered::<59>) {
        let signature = timed(&mut sign, || signer.sign(&message, Randomness::Fresh))?;
        timed(&mut verify, || verifier.verify(&message, &signature))?;
    }
    println!("{} {} {}", median(keygen), sign.iter().sum::<f64>() / f64::from(messages), median(verify));
    Ok(())
}
