//! Our operations. Each iteration has its own seed or 59-byte message, and no other randomness.

use std::convert::Infallible;
use std::rc::Rc;

use qtesla::signature::RandomizedSigner;
use qtesla::signature::rand_core::{TryCryptoRng, TryRng, utils};
use qtesla::{Algorithm, Engine, Signature, SigningKey, kex};

use super::counter::time;
use super::turns::Iteration;

pub type Operation = (&'static str, Iteration);

type Verify = dyn Fn(&[u8], &Signature) -> qtesla::Result<()>;

const SOUND: &str = "an honest signature or exchange does not fail";

pub fn numbered<const N: usize>(i: u32) -> [u8; N] {
    let mut bytes = [0; N];
    bytes[..4].copy_from_slice(&i.to_le_bytes());
    bytes
}

pub fn message(i: u32) -> [u8; 59] {
    numbered(i)
}

/// The key that signs. For `bench` only: everybody knows it.
pub fn key(algorithm: Algorithm) -> SigningKey {
    SigningKey::from_seed(algorithm, &[1; 32])
}

pub fn of_signatures(key: &Rc<SigningKey>, engine: &Engine) -> Vec<Operation> {
    let (algorithm, key) = (key.algorithm(), Rc::clone(key));
    let (signer, verifier) = (key.prepare(), key.verifying_key().prepare());
    let sign_prepared = Rc::new(move |i| signer.sign_with_rng(&mut Repeats(0), &message(i)));
    let verifying = |verify: Box<Verify>| {
        let sign = Rc::clone(&sign_prepared);
        move |i| {
            let signature = sign(i);
            time(|| verify(&message(i), &signature).expect(SOUND)).0
        }
    };
    let public = key.verifying_key().clone();
    let verify = verifying(Box::new(move |message, signature| public.verify(message, signature)));
    let verify_prepared = verifying(Box::new(move |message, signature| verifier.verify(message, signature)));
    vec![
        on(engine, "keygen", move |i| time(|| SigningKey::from_seed(algorithm, &numbered(i))).0),
        on(engine, "sign", move |i| time(|| key.sign_with_rng(&mut Repeats(0), &message(i))).0),
        on(engine, "verify", verify),
        on(engine, "sign-prepared", move |i| time(|| sign_prepared(i)).0),
        on(engine, "verify-prepared", verify_prepared),
    ]
}

pub fn of_exchange(algorithm: kex::Algorithm, engine: &Engine) -> Vec<Operation> {
    let offer = move |i| kex::offer_with_rng(algorithm, &mut Repeats(i)).expect(SOUND);
    let accept = move |i: u32, offer: &[u8]| kex::accept_with_rng(algorithm, offer, &mut Repeats(!i)).expect(SOUND);
    vec![
        on(engine, "offer", move |i| time(|| offer(i)).0),
        on(engine, "accept", move |i| {
            let (_, offered) = offer(i);
            time(|| accept(i, &offered)).0
        }),
        on(engine, "finish", move |i| {
            let (secret, offered) = offer(i);
            let (_, answer) = accept(i, &offered);
            time(|| secret.finish(&answer).expect(SOUND)).0
        }),
    ]
}

fn on(engine: &Engine, name: &'static str, iteration: impl Fn(u32) -> u64 + 'static) -> Operation {
    let engine = engine.clone();
    (name, Box::new(move |i| engine.run(|| iteration(i))))
}

/// In the place of randomness: one word, again and again.
struct Repeats(u32);

impl TryRng for Repeats {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(self.0)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_u64_via_u32(self)
    }

    fn try_fill_bytes(&mut self, out: &mut [u8]) -> Result<(), Infallible> {
        utils::fill_bytes_via_next_word(out, || self.try_next_u32())
    }
}

impl TryCryptoRng for Repeats {}
