use super::hashes::encode;
use super::params::{self, Params};
use super::sign::SigningKey;
use crate::core::backend::Kernels;
use crate::core::engine::Engine;
use crate::core::scheme::{Expansion, OUT_OF_RANGE, Scheme, TOO_LARGE};
use crate::core::testing::{MODELS, bytes, engines, seed, sha256, vectors};
use crate::core::xof;

fn digest(p: &Params, message: &[u8]) -> Vec<u8> {
    let mut digest = vec![0; p.revision.digest_bytes()];
    xof::shake(Kernels::PORTABLE, p.xof, &[message], &mut digest);
    digest
}

/// Calls `check` for each edge case of this kind in the authors' seven sets.
fn for_each_edge(kind: &str, check: impl Fn(&'static Params, &serde_json::Value, String)) {
    let sets = vectors("qtesla-edges.json");
    for p in &params::ALL[..7] {
        for case in sets[p.about.name][kind].as_array().unwrap() {
            check(p, case, format!("{} {}", p.about.name, case["kind"]));
        }
    }
}

fn check_signing_case(engine: &Engine, p: &'static Params, case: &serde_json::Value, what: &str) {
    let keys = p.generate(engine, &seed(&case["pre_seed"]));
    assert_eq!(sha256(&keys.public), case["public_key_sha256"], "{what} {engine:?}");
    assert_eq!(sha256(&keys.secret), case["secret_key_sha256"], "{what} {engine:?}");
    assert_eq!(p.public_key_of(engine, &keys.secret).unwrap().0, keys.public, "{what} {engine:?}");
    let (digest, r) = (digest(p, &bytes(&case["message"])), seed(&case["r"]));
    let signed = p.signer(engine, &keys.secret).sign(engine, &digest, &r);
    assert_eq!(sha256(&signed.signature), case["signature_sha256"], "{what} {engine:?}");
    assert_eq!(signed.attempts, case["attempts"], "{what} {engine:?}");
    assert_eq!(p.sign_once(engine, &keys.secret, &digest, &r).signature, signed.signature, "{what} {engine:?}");
    assert!(p.verifier(engine, &keys.public).verify(engine, &digest, &signed.signature), "{what} {engine:?}");
    assert!(p.verify_once(engine, &keys.public, &digest, &signed.signature), "{what} {engine:?}");
}

#[test]
fn rare_signing_cases_give_their_bytes() {
    for_each_edge("sign", |p, case, what| check_signing_case(&Engine::default(), p, case, &what));
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn rare_signing_cases_give_their_bytes_on_every_back_end_and_thread_count() {
    for engine in engines(&[1, 2, 3]) {
        for_each_edge("sign", |p, case, what| check_signing_case(&engine, p, case, &what));
    }
}

/// They also plan their lanes as processors do that this one may not be.
#[test]
#[ignore = "slow; .ci/run runs it"]
fn models_of_every_width_give_the_same_bytes() {
    let sets = vectors("qtesla-edges.json");
    for (p, kernels) in params::ALL[..7].iter().flat_map(|p| MODELS.map(|kernels| (p, kernels))) {
        let cases = sets[p.about.name]["sign"].as_array().unwrap();
        let case = cases.iter().find(|case| case["attempts"].as_u64() > Some(8)).unwrap();
        check_signing_case(&Engine::on(kernels), p, case, &format!("{} {kernels:?}", p.about.name));
    }
}

#[test]
fn rare_verification_cases_give_their_verdicts() {
    for engine in engines(&[1, 2]) {
        for_each_edge("verify", |p, case, what| {
            let public = p.generate(&engine, &seed(&case["pre_seed"])).public;
            let (digest, signature) = (digest(p, &bytes(&case["message"])), bytes(&case["signature"]));
            assert_eq!(p.verifier(&engine, &public).verify(&engine, &digest, &signature), case["valid"], "{what}");
            assert_eq!(p.verify_once(&engine, &public, &digest, &signature), case["valid"], "{what}");
        });
    }
}

#[test]
fn public_value_of_q_is_refused_and_q_minus_one_is_not() {
    for (p, engine) in params::ALL.into_iter().flat_map(|p| engines(&[1]).into_iter().map(move |engine| (p, engine))) {
        for (last, verdict) in [(p.ring.q - 1, Ok(())), (p.ring.q, Err(OUT_OF_RANGE))] {
            let (mut t, mut packed) = (vec![0; p.k * p.n()], vec![0; p.sizes().public_key]);
            t[p.k * p.n() - 1] = last as i32;
            engine.kernels.pack_into(&t, p.t_width(), &mut packed);
            assert_eq!(p.check_public_key(&engine, &packed), verdict);
        }
    }
}

#[test]
fn secret_key_is_refused_one_past_the_bound_of_any_polynomial() {
    let engine = Engine::default();
    for p in [&params::III_SPEED, &params::P_I_2019] {
        for (polynomial, past) in (0..=p.k).flat_map(|polynomial| [(polynomial, 0), (polynomial, 1)]) {
            let sum = (if polynomial == 0 { p.l_s } else { p.l_e } + past) as usize;
            let (mut values, mut packed) = (vec![0; (p.k + 1) * p.n()], vec![0; p.sizes().secret_key]);
            (0..sum).for_each(|i| values[polynomial * p.n() + i % p.h] -= 1);
            engine.kernels.pack_into(&values, p.secret_width(), &mut packed);
            assert_eq!(p.public_key_of(&engine, &packed).err(), (past == 1).then_some(TOO_LARGE));
        }
    }
}

#[test]
fn secret_key_with_another_keys_hash_is_refused() {
    let engine = Engine::default();
    let mut secret = params::P_I.generate(&engine, &[1; 32]).secret;
    *secret.last_mut().unwrap() ^= 1;
    assert!(params::P_I.public_key_of(&engine, &secret).err().unwrap().contains("different public key"));
}

#[test]
fn research_set_is_p_iii_with_both_bounds_at_929() {
    let (p, engine) = (&params::P_III_929, Engine::default());
    assert_eq!((p.about.name, p.z_bound(), p.margins().low), ("qTESLA-p-III-929", (1 << 21) - 930, (1 << 23) - 930));
    // Most of its keys have a polynomial that p-III would have drawn again.
    let is_too_large = |seed| params::P_III.public_key_of(&engine, &p.generate(&engine, &[seed; 32]).secret).is_err();
    assert!((0..5).any(is_too_large));
}

/// Only a z that has passed makes w, and so the verdict on it, public.
#[test]
fn no_w_is_computed_before_z_has_passed() {
    let (p, engine) = (&params::P_I, Engine::default());
    let key = SigningKey::from_packed(p, engine.kernels, &p.generate(&engine, &[1; 32]).secret, &Expansion::default());
    let computes_w = |y_value: i32| {
        let (mut y, mut v, c) = (vec![y_value; p.n()], vec![0; p.k * p.n()], encode(p, engine.kernels, &[2; 32]));
        let is_accepted = key.accepted_z(engine.kernels, &mut y, &mut v, c, &mut vec![0; p.n()]).is_some();
        assert_eq!(is_accepted, y_value == 0);
        v.iter().any(|&w| w != 0)
    };
    assert!(computes_w(0) && !computes_w(p.b as i32));
}

#[test]
fn research_set_shares_no_mask_with_p_iii() {
    let engine = Engine::default();
    let first_mask = |p| {
        let signing = super::attempts::Signing::new(p, engine.kernels, [&[1; 32], &[0; 32], &[2; 40]], &[3; 40]);
        signing.attempts().next(|_, _, _| ()).unwrap().y.to_vec()
    };
    assert_ne!(first_mask(&params::P_III), first_mask(&params::P_III_929));
}
