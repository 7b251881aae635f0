//! Measurements that need private code. They print tables for the manual:
//!
//! ```text
//! cargo test --release --lib experiments -- --ignored --nocapture --test-threads 1
//! ```

use std::time::Instant;

use super::attempts::Signing;
use super::hashes::encode;
use super::params::{self, P_III, Params};
use super::secrets::check;
use super::sign::SigningKey;
use crate::core::engine::Engine;
use crate::core::scheme::{Expansion, Scheme, Signer};
use crate::core::testing::Random;
use crate::core::{tesla, tesla_sharp};

const TRIALS: usize = 40_000;

/// δw, δz, δsign and δkeygen in Table 2 of the qTESLA paper, which predates the final sets.
const TABLE_2: [[f64; 4]; 5] = [
    [0.31, 0.49, 0.15, 0.64],
    [0.43, 0.54, 0.23, 0.57],
    [0.27, 0.42, 0.11, 0.96],
    [0.36, 0.80, 0.29, 0.57],
    [0.32, 0.81, 0.26, 0.44],
];

fn rate(trials: usize, mut passes: impl FnMut() -> bool) -> f64 {
    (0..trials).filter(|_| passes()).count() as f64 / trials as f64
}

fn rate_of_draws(p: &Params, trials: usize) -> f64 {
    let (kernels, mut random, mut e) = (Engine::default().kernels, Random(1), vec![0; p.n()]);
    rate(trials, || {
        kernels.gaussian(&random.bytes(p.n() * p.gaussian.sample_bytes()), p.gaussian, &mut e);
        check(p, kernels, &e, p.l_e).declassify_none()
    })
}

fn rate_of_attempts(signer: &dyn Signer) -> f64 {
    let (engine, mut random) = (Engine::default(), Random(2));
    let (mut signatures, mut attempts) = (0, 0);
    while attempts < TRIALS {
        attempts += signer.sign(&engine, &random.seed(), &random.seed()).attempts;
        signatures += 1;
    }
    f64::from(signatures) / attempts as f64
}

/// How often w passes, z passes, and both do.
fn rates_of_tests(p: &'static Params) -> [f64; 3] {
    let (engine, mut product, mut passes) = (Engine::default(), vec![0; p.n()], [0; 3]);
    let kernels = engine.kernels;
    let key = SigningKey::from_packed(p, kernels, &p.generate(&engine, &[1; 32]).secret, &Expansion::default());
    let signing = Signing::new(p, kernels, [b""; 3], b"");
    let mut attempts = signing.attempts();
    for _ in 0..TRIALS {
        let attempt = attempts.next(|y, v, high_bits| key.commit(kernels, y, v, high_bits)).unwrap();
        let c = encode(p, kernels, attempt.hash);
        let z = key.checked_z(kernels, attempt.y, &c, &mut product).is_some();
        let w = key.is_every_w_clear(kernels, attempt.v, c, &mut product);
        for (passes, passed) in passes.iter_mut().zip([w, z, w && z]) {
            *passes += u32::from(passed);
        }
    }
    passes.map(|passes| f64::from(passes) / TRIALS as f64)
}

#[test]
#[ignore = "a measurement"]
fn acceptance_rates_are_near_those_of_the_papers() {
    println!("\nmeasured (paper), over {TRIALS} attempts or draws");
    println!("{:20}{:15}{:15}{:15}one draw of e", "algorithm", "w", "z", "signing");
    for (i, p) in params::ALL.into_iter().enumerate() {
        let [w, z, both] = rates_of_tests(p);
        print!("{:20}", p.about.name);
        for (j, rate) in [w, z, both, rate_of_draws(p, TRIALS)].into_iter().enumerate() {
            let paper = TABLE_2.get(i).map_or(String::new(), |row| format!(" ({:.2})", row[j]));
            print!("{:15}", format!("{rate:.3}{paper}"));
        }
        println!();
        assert!(TABLE_2.get(i).is_none_or(|row| (both - row[2]).abs() < 0.05));
    }

    let engine = Engine::default();
    let beside_paper = |name: &str, signer: &dyn Signer, paper: f64| {
        let rate = rate_of_attempts(signer);
        println!("{name:50}{rate:.3} ({paper})");
        assert!((rate - paper).abs() < 0.05);
    };
    for p in tesla_sharp::params::ALL {
        let signer = tesla_sharp::sign::SigningKey::new(p, engine.kernels, &p.generate(&engine, &[1; 32]).secret);
        println!("{:50}{:.3}", p.about.name, rate_of_attempts(&signer));
        beside_paper(&format!("{}, unguarded", p.about.name), &signer.without_guard(), 0.75);
    }
    for (p, paper) in tesla::params::ALL.into_iter().zip([0.357, 0.217]) {
        beside_paper(p.about.name, &*p.signer(&engine, &p.generate(&engine, &[1; 32]).secret), paper);
    }
}

/// Sweeps L = L_E = L_S of p-III, as the paper on parallel qTESLA does.
#[test]
#[ignore = "a measurement"]
fn looser_bound_passes_more_draws_and_fewer_attempts() {
    const KEYS: u32 = 200;
    let (engine, mut rates) = (Engine::default(), Vec::new());
    let mut bounds: Vec<u32> = (880..=940).step_by(4).chain([901, 929]).collect();
    bounds.sort_unstable();
    println!("\n  L  draw passes  attempt passes  keygen, µs  sign-prepared, µs");
    for l in bounds {
        let draws = rate_of_draws(&Params { l_e: l, ..P_III }, 5000);
        let p = Box::leak(Box::new(Params { l_e: l, l_s: l, draw_pass_rate: draws as f32, ..P_III }));
        let (start, mut random) = (Instant::now(), Random(3));
        for _ in 0..KEYS {
            p.generate(&engine, &random.seed());
        }
        let keygen = start.elapsed().as_secs_f64() * 1e6 / f64::from(KEYS);

        let signer = p.signer(&engine, &p.generate(&engine, &[1; 32]).secret);
        let start = Instant::now();
        let attempts = rate_of_attempts(&*signer);
        let signing = start.elapsed().as_secs_f64() * 1e6 / (attempts * TRIALS as f64);
        println!("{l}  {draws:11.3}  {attempts:14.3}  {keygen:10.0}  {signing:17.0}");
        rates.push((draws, attempts));
    }
    let (tightest, loosest) = (rates[0], rates[rates.len() - 1]);
    assert!(tightest.0 < loosest.0 && tightest.1 > loosest.1);
}
