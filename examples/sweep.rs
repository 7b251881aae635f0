//! Sweeps L = L_E = L_S of qTESLA-p-III from 880 to 940, as the paper on parallel qTESLA does, and
//! prints the acceptance rates and the average cycles.
//!
//! ```text
//! cargo run --release --example sweep
//! ```

// The library takes no parameters from outside, so its private modules are compiled in here.
#[allow(unused)]
#[path = "../src/core/mod.rs"]
mod core;
#[allow(unused)]
#[path = "../src/encoding/mod.rs"]
mod encoding;
#[allow(unused)]
#[path = "../src/secret/mod.rs"]
mod secret;

#[path = "../src/cli/commands/bench/counter.rs"]
mod counter;

use crate::core::engine::Engine;
use crate::core::qtesla::params::{P_III, Params};
use crate::core::scheme::Scheme;
use crate::core::xof;

const KEYS: u32 = 200;
const SIGNATURES: u32 = 2000;
const DRAWS: u32 = 5000;

fn seed(i: u32) -> [u8; 32] {
    std::array::from_fn(|at| i.to_le_bytes()[at % 4])
}

fn main() {
    let engine = Engine::default();
    let sums: Vec<_> = (0..DRAWS).map(|i| sum_of_a_draw(&engine, i)).collect();
    println!("{}; averages in thousands of {} of the {}", counter::processor(), counter::UNIT, counter::NAME);
    println!("  L  draw passes  attempt passes    keygen  sign-prepared");

    let mut bounds: Vec<u32> = (880..=940).step_by(4).chain([901, 929]).collect();
    bounds.sort_unstable();
    for l in bounds {
        let draw_passes = sums.iter().filter(|&&sum| sum <= l).count() as f64 / f64::from(DRAWS);
        let p = Box::leak(Box::new(Params { l_e: l, l_s: l, draws_usually_pass: draw_passes > 0.5, ..P_III }));
        let (keygen, ()) = counter::time(|| (0..KEYS).for_each(|i| drop(p.generate(&engine, &seed(i)))));

        let signer = p.signer(&engine, &p.generate(&engine, &seed(0)).secret);
        let attempts = (0..SIGNATURES).map(|i| signer.sign(&engine, &[0; 40], &seed(i)).attempts);
        let (signing, attempts) = counter::time(|| attempts.sum::<usize>());

        let attempt_passes = f64::from(SIGNATURES) / attempts as f64;
        let (keygen, signing) = (keygen / u64::from(1000 * KEYS), signing / u64::from(1000 * SIGNATURES));
        println!("{l}  {draw_passes:11.3}  {attempt_passes:14.3}  {keygen:8}  {signing:13}");
    }
}

/// What `check` compares with L, for one Gaussian polynomial.
fn sum_of_a_draw(engine: &Engine, i: u32) -> u32 {
    let (mut stream, mut e) = (vec![0; P_III.n() * P_III.gaussian.sample_bytes()], vec![0; P_III.n()]);
    xof::shake(engine.kernels, P_III.xof, &[&seed(i)], &mut stream);
    engine.kernels.gaussian(&stream, P_III.gaussian, &mut e);
    engine.kernels.sum_of_largest(&e, P_III.h)
}
