//! Secrets are gone from the heap and the stack once they have been used. The patterns that are
//! searched for are computed by other crates, and kept off the heap.
#![cfg(target_os = "linux")]

mod heap;
mod stack;

use std::sync::Mutex;

use base64::Engine as _;
use cshake::digest::{CustomizedInit, ExtendableOutput, Update};
use qtesla::files::{Claims, FileDigest, FileSigner};
use qtesla::{Algorithm, Backend, Engine, Randomness, SigningKey, kex};

type Pattern = [u8; 24];

fn shake<const N: usize>(parts: &[&[u8]]) -> [u8; N] {
    let mut out = [0; N];
    parts.iter().fold(shake::Shake256::default(), Update::chain).finalize_xof_into(&mut out);
    out
}

fn digits_on_line(text: &str, line: usize) -> Pattern {
    *text.lines().nth(line).unwrap().as_bytes()[20..].first_chunk().unwrap()
}

fn keys_are_wiped(set: &str, protected: bool) {
    let algorithm: Algorithm = set.parse().unwrap();
    let mut seed = [0; 32];
    getrandom::fill(&mut seed).unwrap();
    let key = SigningKey::from_seed(algorithm, &seed);
    let signer = FileSigner::new(&key, Randomness::Fresh);
    signer.sign(&FileDigest::of_bytes(b""), &Claims::at(0).unwrap()).unwrap();

    let text = key.to_armor(None).unwrap();
    let loaded = SigningKey::from_armor(&text, None).unwrap();
    if protected {
        SigningKey::from_armor(key.to_armor(Some("x")).unwrap(), Some("x")).unwrap();
    }
    if let Ok(der) = key.to_der() {
        SigningKey::from_der(&der).unwrap();
    }

    let packed = key.to_bytes().unwrap();
    let (start, end): (Pattern, Pattern) =
        (*packed.first_chunk().unwrap(), *packed[packed.len() - 72..].first_chunk().unwrap());
    let mut alive = [start, end, digits_on_line(&text, 2), start, start];
    // The p sets pack s a byte a value. Signing holds it in 16 bits, and key generation in 32.
    let widened = |bytes: usize| -> Pattern {
        std::array::from_fn(|i| i32::from(start[i / bytes] as i8).to_le_bytes()[i % bytes])
    };
    if set.starts_with("p-") {
        (alive[3], alive[4]) = (widened(2), *seed.first_chunk().unwrap());
    }
    assert!(alive.iter().all(heap::has), "{set}: the search must be able to find them");

    drop((key, signer, text, loaded, packed));
    let gone = [widened(4), *seed.first_chunk().unwrap()];
    assert!(!alive.iter().chain(&gone).any(heap::has), "{set}");
}

fn exchange_is_wiped() {
    let (secret, offer) = kex::offer(kex::Algorithm::NewHope).unwrap();
    let (bobs, answer) = kex::accept(kex::Algorithm::NewHope, &offer).unwrap();
    let state = secret.into_armor();
    let alices = Box::new(kex::Secret::from_armor(&state).unwrap().finish(&answer).unwrap());
    let patterns = [digits_on_line(&state, 1), *bobs.as_bytes().first_chunk().unwrap()];
    assert!(patterns.iter().all(heap::has));
    drop((state, alices));
    assert!(!patterns.iter().any(heap::has));
}

/// For p-III: e, `rand`, and the stream and values of y in each of the first four attempts.
fn secrets_of_signing(packed: &[u8], message: &[u8]) -> [Pattern; heap::WATCHED] {
    let e: Pattern = std::array::from_fn(|i| i16::from(packed[2048 + i / 2] as i8).to_le_bytes()[i % 2]);
    let rand: [u8; 32] = shake(&[&packed[packed.len() - 72..][..32], &[0; 32], &shake::<40>(&[message])]);
    let mut patterns = [e; heap::WATCHED];
    patterns[1] = *rand.first_chunk().unwrap();
    for (counter, [stream, y]) in (1..).zip(patterns[2..].as_chunks_mut().0) {
        cshake::CShake256::new_customized(&[0, counter]).chain(rand).finalize_xof_into(stream);
        let value = |i: usize| (i32::from_le_bytes(*stream[3 * i..].first_chunk().unwrap()) & 0x3f_ffff) - 0x1f_ffff;
        *y = std::array::from_fn(|i| value(i / 4).to_le_bytes()[i % 4]);
    }
    patterns
}

fn signing_is_wiped() {
    let (start, seed) = (heap::end(), shake(&[b"a seed"]));
    let key = SigningKey::from_seed(Algorithm::default(), &seed);
    let packed = key.to_bytes().unwrap();
    let sign_number = |message: u8| drop(key.prepare().sign(&[message], Randomness::Deterministic).unwrap());
    // They are in use when the signature's bytes are allocated, if one of those attempts passed.
    let shows_them = |&message: &u8| {
        let (size, patterns) = (key.algorithm().signature_len(), secrets_of_signing(&packed, &[message]));
        let [has_e, has_rand, masks @ ..] = heap::seen_during(start, size, patterns, || sign_number(message));
        has_e && has_rand && masks.contains(&true)
    };
    let message = (0..40).find(shows_them).expect("the search must be able to find them");
    let (patterns, sign) = (secrets_of_signing(&packed, &[message]), || sign_number(message));

    stack::assert_wiped("rand", &patterns[1], sign);
    assert!(stack::is_all_wiped_after(sign));
    stack::assert_wiped("a mask", &patterns[2], sign);
    stack::assert_wiped("the seed", seed.first_chunk().unwrap(), || {
        drop(SigningKey::from_seed(key.algorithm(), &seed))
    });
    drop((key, packed));
    assert!(!patterns.iter().any(|pattern| heap::has_since(start, pattern)));
}

/// What the Gaussian sampler of TESLA and TESLA# holds: three SHAKE streams, and their values in 32 bits.
fn gaussian_sampling_is_wiped() {
    const VALUES: usize = 3 * 1024;
    const BLOCKS: usize = 320;
    let (set, seed) = ("TESLA#-II", shake(&[b"a Gaussian seed"]));
    let generate = || SigningKey::from_seed(set.parse().unwrap(), &seed);
    // A new thread has no spare buffers from before `start`.
    let start = heap::end();
    let packed = std::thread::scope(|scope| scope.spawn(|| generate().to_bytes().unwrap()).join().unwrap());

    let value =
        |i: usize| i32::from(i16::from_le_bytes(*packed[3 * i / 2..].first_chunk().unwrap()) << (4 - i % 2 * 4) >> 4);
    let mut values: [Pattern; VALUES / 6] =
        std::array::from_fn(|i| std::array::from_fn(|byte| value(6 * i + byte / 4).to_le_bytes()[byte % 4]));
    assert!(!heap::has_any_since(start, &mut values), "sampled values are still on the heap");

    for (tag, index) in [(b'S', 0u64), (b'E', 0), (b'E', 1)] {
        let stream: [u8; 136 * BLOCKS] = shake(&[set.as_bytes(), &seed, &[tag], &index.to_le_bytes()]);
        let mut blocks: [Pattern; BLOCKS] = std::array::from_fn(|i| *stream[136 * i..].first_chunk().unwrap());
        assert!(!heap::has_any_since(start, &mut blocks), "a stream is still on the heap");
        let planted = std::hint::black_box(Box::new(blocks[100]));
        assert!(heap::has_any_since(start, &mut blocks), "the search must be able to find {planted:?}");
    }
    stack::assert_wiped("the seed", seed.first_chunk().unwrap(), || drop(generate()));
    assert!(stack::is_all_wiped_after(|| drop(generate())));
    assert!(stack::is_all_wiped_after(|| drop(SigningKey::from_seed("TESLA-416".parse().unwrap(), &seed))));
}

fn ed25519_seed_is_wiped() {
    let (start, seed) = (heap::end(), shake(&[b"any seed"]));
    let own_seed: Pattern = shake(&[b"qtesla ed25519 seed", &seed]);
    let generate = || SigningKey::from_seed("p-I+Ed25519".parse().unwrap(), &seed);
    let key = generate();
    let prepared = key.prepare();
    assert!(heap::has_since(start, &own_seed), "the search must be able to find it");
    let uses: [&dyn Fn(); 4] = [&|| drop(generate()), &|| drop(key.prepare()), &|| drop(key.sign(b"")), &|| {
        drop(prepared.sign(b"", Randomness::Fresh))
    }];
    for work in uses {
        stack::assert_wiped("the Ed25519 seed", &own_seed, work);
    }
    drop(prepared);
    assert!(!heap::has_since(start, &own_seed));
}

fn ml_dsa_is_wiped(set: &str, [k, l]: [u8; 2]) {
    let seed = shake(&[set.as_bytes()]);
    let expansion: [u8; 128] = shake(&[&seed, &[k, l]]);
    let (noise_seed, signing_seed) = (expansion[32..].first_chunk().unwrap(), expansion[96..].first_chunk().unwrap());
    let generate = || SigningKey::from_seed(set.parse().unwrap(), &seed);
    let key = generate();
    assert!(heap::has(signing_seed), "the search must be able to find it");
    stack::assert_wiped("ρ′", noise_seed, || drop(generate()));
    stack::assert_wiped("K", signing_seed, || drop(key.sign(b"")));
    assert!(stack::is_all_wiped_after(|| drop(key.sign(b""))) && stack::is_all_wiped_after(|| drop(generate())));
    drop(key);
    assert!(!heap::has(signing_seed));
}

fn argon2_key_is_wiped() {
    use chacha20poly1305::{AeadInOut, ChaCha20Poly1305, KeyInit};

    let text = SigningKey::generate("p-I".parse().unwrap()).unwrap().to_armor(Some("x")).unwrap();
    let digits: String = text.lines().filter(|line| !line.starts_with('-')).collect();
    let body = base64::engine::general_purpose::STANDARD.decode(digits).unwrap();
    let (header, last_field) = body.split_at(body.len() - 52);
    let (cost, mut key) = (argon2::Params::new(65536, 3, 4, Some(32)).unwrap(), [0; 32]);
    argon2::Argon2::new(argon2::Algorithm::Argon2id, argon2::Version::V0x13, cost)
        .hash_password_into_with_memory(b"x", &header[header.len() - 16..], &mut key, vec![argon2::Block::new(); 65536])
        .unwrap();
    let (mut seed, tag): ([u8; 32], &[u8; 16]) =
        (*last_field[4..].first_chunk().unwrap(), last_field.last_chunk().unwrap());
    let opened = ChaCha20Poly1305::new(&key.into()).decrypt_inout_detached(
        &[0; 12].into(),
        header,
        (&mut seed[..]).into(),
        tag.into(),
    );
    opened.expect("the key that is searched for must be the right one");

    let (start, pattern) = (heap::end(), key.first_chunk().unwrap());
    // It also fails with this key, so that no later work hides what is left.
    let damaged = [&body[..body.len() - 1], &[!tag[15]]].concat();
    let damaged = base64::engine::general_purpose::STANDARD.encode(damaged);
    let damaged = format!("-----BEGIN QTESLA SECRET KEY-----{damaged}-----END QTESLA SECRET KEY-----");
    stack::assert_wiped("the Argon2 key", pattern, || drop(SigningKey::from_armor(&damaged, Some("x")).unwrap_err()));
    assert!(!heap::has_since(start, pattern));
}

/// No other test may write while the heap is searched.
static TURN: Mutex<()> = Mutex::new(());

#[test]
fn secrets_of_a_hybrid_are_gone_after_it_has_signed() {
    let _turn = TURN.lock();
    signing_is_wiped();
    ed25519_seed_is_wiped();
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn secrets_of_every_kind_are_gone_after_their_keys_are_dropped() {
    let _turn = TURN.lock();
    for engine in Backend::all().filter_map(Engine::new) {
        for (set, dimensions) in [("ML-DSA-44", [4, 4]), ("ML-DSA-65", [6, 5]), ("ML-DSA-87", [8, 7])] {
            engine.run(|| ml_dsa_is_wiped(set, dimensions));
        }
    }
    exchange_is_wiped();
    keys_are_wiped("TESLA#-II", false);
    gaussian_sampling_is_wiped();
    Engine::default().with_threads(2.try_into().unwrap()).run(|| keys_are_wiped("p-III", false));
    keys_are_wiped("TESLA-416", false);
    keys_are_wiped("p-I", true);
    argon2_key_is_wiped();
}
