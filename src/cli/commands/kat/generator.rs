//! The known-answer file that NIST asks of a signature scheme.

use std::convert::Infallible;

use crate::signature::RandomizedSigner;
use crate::signature::rand_core::{TryCryptoRng, TryRng, utils};
use crate::{Algorithm, SigningKey};
use aes::Aes256;
use aes::cipher::{BlockCipherEncrypt, KeyInit};

/// The file in pieces: its heading, and then one case after another without end. Only a qTESLA set
/// without Ed25519 has one.
pub fn pieces(algorithm: Algorithm) -> Option<impl Iterator<Item = crate::Result<String>>> {
    // The files of the paper's sets bear the names that the final sets took over.
    let name = algorithm.to_string().strip_prefix("qTESLA-").filter(|_| !algorithm.is_hybrid())?.replace("-2019", "");
    let mut inputs = Drbg::new(&std::array::from_fn(|i| i as u8));
    let cases = (0..).map(move |count| case(algorithm, count, &mut inputs));
    Some(std::iter::once(Ok(format!("# qTesla-{name}\n\n"))).chain(cases))
}

fn case(algorithm: Algorithm, count: usize, inputs: &mut Drbg) -> crate::Result<String> {
    let (mut seed, mut message, mut pre_seed) = ([0; 48], vec![0; 33 * (count + 1)], [0; 32]);
    inputs.request(&mut seed);
    inputs.request(&mut message);
    let mut rng = Drbg::new(&seed);
    rng.request(&mut pre_seed);
    let key = SigningKey::from_seed(algorithm, &pre_seed);
    let signature = key.sign_with_rng(&mut rng, &message);
    key.verifying_key().verify(&message, &signature)?;

    let signed = [signature.as_bytes(), &message].concat();
    let [seed, msg, pk, sk, sm] =
        [&seed[..], &message, key.verifying_key().as_bytes(), &key.to_bytes()?, &signed].map(hex::encode_upper);
    let (mlen, smlen) = (message.len(), signed.len());
    Ok(format!(
        "count = {count}\nseed = {seed}\nmlen = {mlen}\nmsg = {msg}\npk = {pk}\nsk = {sk}\nsmlen = \
         {smlen}\nsm = {sm}\n\n"
    ))
}

/// NIST's AES-256 CTR_DRBG without a derivation function (SP 800-90A).
struct Drbg {
    key: [u8; 32],
    counter: u128,
}

impl Drbg {
    fn new(seed: &[u8; 48]) -> Self {
        let mut drbg = Self { key: [0; 32], counter: 0 };
        drbg.update(seed);
        drbg
    }

    fn stream(&mut self, out: &mut [u8]) {
        let cipher = Aes256::new(&self.key.into());
        for piece in out.chunks_mut(16) {
            self.counter = self.counter.wrapping_add(1);
            let mut block = self.counter.to_be_bytes().into();
            cipher.encrypt_block(&mut block);
            piece.copy_from_slice(&block[..piece.len()]);
        }
    }

    fn update(&mut self, input: &[u8; 48]) {
        let mut state = [0; 48];
        self.stream(&mut state);
        state.iter_mut().zip(input).for_each(|(byte, input)| *byte ^= input);
        self.key.copy_from_slice(&state[..32]);
        self.counter = u128::from_be_bytes(state.as_chunks().0[2]);
    }

    fn request(&mut self, out: &mut [u8]) {
        self.stream(out);
        self.update(&[0; 48]);
    }
}

impl TryRng for Drbg {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, out: &mut [u8]) -> Result<(), Infallible> {
        self.request(out);
        Ok(())
    }
}

impl TryCryptoRng for Drbg {}
