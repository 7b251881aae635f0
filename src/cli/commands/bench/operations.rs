//! Our operations. Each iteration has its own seed or message, and no other randomness.

use std::convert::Infallible;
use std::rc::Rc;

use crate::signature::RandomizedSigner;
use crate::signature::rand_core::{TryCryptoRng, TryRng, utils};
use crate::{Algorithm, Engine, Signature, SigningKey, kex};

use super::counter::time;
use super::turns::Iteration;

pub type Operation = (&'static str, Iteration);

type Verify = dyn Fn(&[u8], &Signature) -> crate::Result<()>;

const SOUND: &str = "an honest signature or exchange does not fail";

pub fn numbered<const N: usize>(i: u32) -> [u8; N] {
    let mut bytes = [0; N];
    bytes[..4].copy_from_slice(&i.to_le_bytes());
    bytes
}

#[derive(Clone, Copy)]
pub struct Messages {
    pub bytes: usize,
}

impl Messages {
    /// As in the papers.
    pub const USUAL_BYTES: usize = 59;

    pub fn number(self, i: u32) -> Vec<u8> {
        // Every byte is written, so that no page is first touched while the clock runs.
        let mut message = std::hint::black_box(vec![1; self.bytes]);
        message.fill(0);
        message.iter_mut().zip(i.to_le_bytes()).for_each(|(byte, digit)| *byte = digit);
        message
    }

    /// Times `work` on message number `i`.
    pub fn time<T>(self, i: u32, work: impl FnOnce(&[u8]) -> T) -> u64 {
        let message = self.number(i);
        time(|| work(&message)).0
    }
}

/// The key that signs. For `bench` only: everybody knows it.
pub fn key(algorithm: Algorithm) -> SigningKey {
    SigningKey::from_seed(algorithm, &[1; 32])
}

pub fn of_signatures(key: &Rc<SigningKey>, messages: Messages, engine: &Engine) -> Vec<Operation> {
    let (algorithm, key) = (key.algorithm(), Rc::clone(key));
    let (signer, verifier) = (key.prepare(), key.verifying_key().prepare());
    let sign_prepared = Rc::new(move |message: &[u8]| signer.sign_with_rng(&mut Repeats(0), message));
    let verifying = |verify: Box<Verify>| {
        let sign = Rc::clone(&sign_prepared);
        move |i| {
            let signature = sign(&messages.number(i));
            messages.time(i, |message| verify(message, &signature).expect(SOUND))
        }
    };
    let public = key.verifying_key().clone();
    let verify = verifying(Box::new(move |message, signature| public.verify(message, signature)));
    let verify_prepared = verifying(Box::new(move |message, signature| verifier.verify(message, signature)));
    vec![
        on(engine, "keygen", move |i| time(|| SigningKey::from_seed(algorithm, &numbered(i))).0),
        on(engine, "sign", move |i| messages.time(i, |message| key.sign_with_rng(&mut Repeats(0), message))),
        on(engine, "verify", verify),
        on(engine, "sign-prepared", move |i| messages.time(i, &*sign_prepared)),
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
