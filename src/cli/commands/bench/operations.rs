//! The operations that can be timed, and one iteration of each.

use std::rc::Rc;

use ed25519_dalek::Signer;
use serde::{Serialize, Serializer};

use super::counter::time;
use super::inputs::{Inputs, Repeats};
use crate::signature::RandomizedSigner;
use crate::{Engine, Signature, SigningKey, kex};

#[derive(Clone, Copy, PartialEq)]
pub struct Operation {
    pub name: &'static str,
    /// It makes a random number of attempts. The median would hide them, so its figure is the average.
    pub retries: bool,
    /// It uses a key that was expanded beforehand.
    pub is_prepared: bool,
    /// Every input takes about as long.
    pub is_steady: bool,
}

const KEYGEN: Operation = Operation { is_steady: false, ..Operation::steady("keygen") };
pub const SIGN: Operation = Operation { name: "sign", retries: true, is_prepared: false, is_steady: false };
pub const VERIFY: Operation = Operation::steady("verify");
const SIGN_PREPARED: Operation = Operation { name: "sign-prepared", is_prepared: true, ..SIGN };
const VERIFY_PREPARED: Operation = Operation { name: "verify-prepared", is_prepared: true, ..VERIFY };

impl Operation {
    pub const fn steady(name: &'static str) -> Self {
        Self { name, retries: false, is_prepared: false, is_steady: true }
    }

    /// The figure to compare.
    pub fn typical(self, median: u64, average: u64) -> u64 {
        if self.retries { average } else { median }
    }
}

impl Serialize for Operation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name)
    }
}

/// Runs an operation on input number `i`, and gives its time.
pub type Iteration = Box<dyn Fn(u32) -> u64>;

type Verify = dyn Fn(&[u8], &Signature) -> crate::Result<()>;

const SOUND: &str = "an honest signature or exchange does not fail";

pub fn of_signatures(key: &Rc<SigningKey>, inputs: Inputs, engine: &Engine) -> Vec<(Operation, Iteration)> {
    let (algorithm, key) = (key.algorithm(), Rc::clone(key));
    let (signer, verifier) = (key.prepare(), key.verifying_key().prepare());
    let sign_prepared = Rc::new(move |message: &[u8]| signer.sign_with_rng(&mut Repeats(0), message));
    let verifying = |verify: Box<Verify>| {
        let sign = Rc::clone(&sign_prepared);
        move |i| {
            let signature = sign(&inputs.message(i));
            inputs.time(i, |message| verify(message, &signature).expect(SOUND))
        }
    };
    let public = key.verifying_key().clone();
    let verify = verifying(Box::new(move |message, signature| public.verify(message, signature)));
    let verify_prepared = verifying(Box::new(move |message, signature| verifier.verify(message, signature)));
    vec![
        (KEYGEN, on(engine, move |i| time(|| SigningKey::from_seed(algorithm, &inputs.key_seed(i))).0)),
        (SIGN, on(engine, move |i| inputs.time(i, |message| key.sign_with_rng(&mut Repeats(0), message)))),
        (VERIFY, on(engine, verify)),
        (SIGN_PREPARED, on(engine, move |i| inputs.time(i, &*sign_prepared))),
        (VERIFY_PREPARED, on(engine, verify_prepared)),
    ]
}

pub fn of_exchange(algorithm: kex::Algorithm, inputs: Inputs, engine: &Engine) -> Vec<(Operation, Iteration)> {
    let offer = move |i| kex::offer_with_rng(algorithm, &mut Repeats(inputs.word(i))).expect(SOUND);
    let accept =
        move |i, offer: &[u8]| kex::accept_with_rng(algorithm, offer, &mut Repeats(!inputs.word(i))).expect(SOUND);
    let time_accept = move |i| {
        let (_, offered) = offer(i);
        time(|| accept(i, &offered)).0
    };
    let time_finish = move |i| {
        let (secret, offered) = offer(i);
        let (_, answer) = accept(i, &offered);
        time(|| secret.finish(&answer).expect(SOUND)).0
    };
    vec![
        (Operation::steady("offer"), on(engine, move |i| time(|| offer(i)).0)),
        (Operation::steady("accept"), on(engine, time_accept)),
        (Operation::steady("finish"), on(engine, time_finish)),
    ]
}

pub fn of_ed25519(inputs: Inputs) -> Vec<(Operation, Iteration)> {
    let key = ed25519_dalek::SigningKey::from_bytes(&inputs.signing_seed());
    let signer = key.clone();
    let verify = move |i| {
        let (public, signature) = (key.verifying_key().to_bytes(), key.sign(&inputs.message(i)));
        // From the packed key, as for every other scheme.
        let verify =
            |message: &[u8]| ed25519_dalek::VerifyingKey::from_bytes(&public)?.verify_strict(message, &signature);
        inputs.time(i, |message| verify(message).expect(SOUND))
    };
    vec![
        (KEYGEN, Box::new(move |i| time(|| ed25519_dalek::SigningKey::from_bytes(&inputs.key_seed(i))).0)),
        // It never retries, but its figure is an average too, so that it compares with the others'.
        (SIGN, Box::new(move |i| inputs.time(i, |message| signer.sign(message)))),
        (VERIFY, Box::new(verify)),
    ]
}

fn on(engine: &Engine, iteration: impl Fn(u32) -> u64 + 'static) -> Iteration {
    let engine = engine.clone();
    Box::new(move |i| engine.run(|| iteration(i)))
}
