//! The checks for AVX-512, which valgrind cannot run: whole operations on the model at sixteen
//! lanes, and the real kernels step by step. The other back ends are checked through the public
//! API, by `examples/constant_time.rs`. `.ci/constant-time` runs all.

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod avx512;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod trace;

use super::engine::Engine;
use super::newhope::{
    self,
    params::{JARJAR, NEWHOPE, NEWHOPE_TOR},
};
use super::scheme::Scheme;
use super::testing::MODELS;
use super::{qtesla, tesla, tesla_sharp};
use crate::secret::declassify;
use crate::secret::valgrind::{Mark, mark};

fn secret(byte: u8) -> [u8; 32] {
    let mut seed = [byte; 32];
    mark(Mark::Undefined, seed.as_mut_ptr(), seed.len());
    seed
}

#[test]
#[ignore = "needs valgrind; .ci/constant-time runs it"]
fn secrets_steer_nothing_at_sixteen_lanes() {
    let engine = Engine::on(MODELS[1]);
    let mut schemes: Vec<&'static dyn Scheme> = vec![tesla::params::ALL[0]];
    schemes.extend(qtesla::params::ALL.map(|p| p as &dyn Scheme));
    schemes.extend(tesla_sharp::params::ALL.map(|p| p as &dyn Scheme));
    for scheme in schemes {
        let (keys, message) = (scheme.generate(&engine, &secret(1)), [0; 40]);
        // Comparing and verifying branch on every byte, which shows that all were declassified.
        if scheme.about().has_stable_seeds {
            assert_eq!(scheme.public_key_of(&engine, &keys.secret).unwrap().0, keys.public);
        }
        let signed = scheme.sign_once(&engine, &keys.secret, &message, &secret(2));
        assert!(scheme.verify_once(&Engine::default(), &keys.public, &message, &signed.signature));
    }
    for p in [&NEWHOPE, &NEWHOPE_TOR, &JARJAR] {
        let (state, offer) = newhope::offer(p, engine.kernels, &secret(3), &secret(4));
        let (bobs, answer) = newhope::accept(p, engine.kernels, &offer, &secret(5));
        assert_eq!(declassify(*newhope::finish(p, engine.kernels, state, &answer)), declassify(*bobs));
    }
}

/// Valgrind must report this one, or the marks do not survive the model.
#[test]
#[ignore = "needs valgrind; .ci/constant-time runs it"]
fn planted_branch_at_sixteen_lanes() {
    let keys = qtesla::params::I.generate(&Engine::on(MODELS[1]), &secret(1));
    assert!(keys.secret.iter().take(100).any(|&byte| std::hint::black_box(byte) != 0));
}
