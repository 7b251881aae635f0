//! Runs every operation on secrets with those secrets marked undefined, so that valgrind reports
//! any branch or address that depends on them. `.ci/constant-time` builds and runs it.
//!
//! ```text
//! constant_time BACKEND [quick|branch|address|loaded-key|shared-key|division]
//! ```
//!
//! `quick` leaves out TESLA-768, which takes the longest, on the same code as TESLA-416. Any other
//! second word plants a leak, to show that the marks survive the library and are noticed.

#[allow(dead_code)]
#[path = "../src/secret/valgrind.rs"]
mod valgrind;

use std::convert::Infallible;
use std::hint::black_box;

use qtesla::files::{Claims, FileDigest, FileSigner};
use qtesla::signature::RandomizedSigner;
use qtesla::signature::rand_core::{TryCryptoRng, TryRng, utils};
use qtesla::{Algorithm, Backend, Engine, Randomness, SigningKey, kex};
use valgrind::{Mark, mark};

/// As in the command. musl's own reads memory that valgrind takes for undefined.
#[cfg(all(target_env = "musl", feature = "cli"))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn make_secret(bytes: &[u8]) {
    mark(Mark::Undefined, bytes.as_ptr(), bytes.len());
}

/// Marks each base64 digit of an armored block, but for its top bit. That is zero in all ASCII,
/// and decoding UTF-8 looks at it.
fn as_secret_text(armor: &str) -> Vec<u8> {
    mark(Mark::Defined, armor.as_ptr(), armor.len());
    let mut text = armor.as_bytes().to_vec();
    for line in text.split_mut(|&byte| byte == b'\n').filter(|line| !line.starts_with(b"-")) {
        for digit in line.iter_mut().filter(|digit| **digit != b'=') {
            make_secret(std::slice::from_mut(digit));
            *digit &= 0x7f;
        }
    }
    text
}

/// The system's randomness, marked.
struct SecretRng;

impl TryRng for SecretRng {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_word_via_fill(self)
    }

    fn try_fill_bytes(&mut self, out: &mut [u8]) -> Result<(), Infallible> {
        getrandom::fill(out).expect("the system has randomness");
        make_secret(out);
        Ok(())
    }
}

impl TryCryptoRng for SecretRng {}

fn generate(algorithm: Algorithm) -> SigningKey {
    let mut seed = [0; 32];
    let Ok(()) = SecretRng.try_fill_bytes(&mut seed);
    SigningKey::from_seed(algorithm, &seed)
}

fn load(key: &SigningKey) -> qtesla::Result<SigningKey> {
    SigningKey::from_armor(as_secret_text(&key.to_armor(None)?), None)
}

fn exchange(algorithm: kex::Algorithm) -> qtesla::Result<kex::SharedKey> {
    let (secret, offer) = kex::offer_with_rng(algorithm, &mut SecretRng)?;
    if algorithm == kex::Algorithm::NewHopeTor {
        // Its timing must not show which offer it answers. When it makes one, the library keeps the seed marked.
        make_secret(&offer);
    }
    let (_, answer) = kex::accept_with_rng(algorithm, &offer, &mut SecretRng)?;
    kex::Secret::from_armor(as_secret_text(&secret.into_armor()))?.finish(&answer)
}

fn signatures(algorithm: Algorithm) -> qtesla::Result<()> {
    let key = load(&generate(algorithm))?;
    let (signer, verifier) = (key.prepare(), key.verifying_key().prepare());
    for message in 0..8 {
        // Verifying branches on all of the signature, so it shows that all of it was declassified.
        verifier.verify(&[message], &signer.sign_with_rng(&mut SecretRng, &[message]))?;
    }
    key.verifying_key().verify(b"", &key.sign_with_rng(&mut SecretRng, b""))?;
    FileSigner::new(&key, Randomness::Deterministic).sign(&FileDigest::of_bytes(b""), &Claims::at(0)?)?;
    if algorithm.can_stream() {
        let packed = key.to_bytes()?;
        make_secret(&packed);
        load(&SigningKey::from_bytes(algorithm, &packed)?)?;
    }
    Ok(())
}

fn everything(engine: &Engine, is_quick: bool) -> qtesla::Result<()> {
    // Another crate cannot tell valgrind what becomes public.
    let ours = Algorithm::all().filter(|set| set.provider().is_none()).chain(Algorithm::default().with_ed25519());
    for algorithm in ours.filter(|set| !(is_quick && set.to_string() == "TESLA-768")) {
        signatures(algorithm)?;
        println!("{algorithm} on {}", engine.backend());
    }
    engine.clone().with_threads(2.try_into().expect("not zero")).run(|| signatures(Algorithm::default()))?;
    kex::Algorithm::all()
        .try_for_each(|algorithm| exchange(algorithm).map(|_| println!("{algorithm} on {}", engine.backend())))
}

fn plant(leak: &str) -> qtesla::Result<()> {
    let key = generate(Algorithm::default());
    let secret = match leak {
        "loaded-key" => load(&key)?.to_bytes()?[0],
        "shared-key" => exchange(kex::Algorithm::NewHope)?.as_bytes()[0],
        _ => key.to_bytes()?[0],
    };
    match leak {
        "address" => _ = black_box(black_box(&[0u8; 256])[usize::from(secret)]),
        "division" => _ = black_box(black_box(12289u32) / (u32::from(secret) + 1)),
        _ if secret & 1 == 1 => println!("odd"),
        _ => {}
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let words: Vec<_> = std::env::args().collect();
    let is_named = |backend: &Backend| words.get(1).is_some_and(|word| word == backend.name());
    let backend = Backend::all().find(is_named).ok_or("the first argument names a back end")?;
    let engine = Engine::new(backend).ok_or("this processor lacks that back end")?;
    Ok(engine.run(|| match words.get(2).map(String::as_str) {
        None => everything(&engine, false),
        Some("quick") => everything(&engine, true),
        Some(leak) => plant(leak),
    })?)
}
