//! Secrets are gone from the heap once their keys are dropped.
//!
//! The allocator here never reuses memory, so whatever was freed without being wiped is still
//! there to be found. The patterns that are searched for stay on the stack.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU8, AtomicUsize, Ordering::Relaxed};

use qtesla::files::{Claims, FileDigest, FileSigner, SecretKeyFile};
use qtesla::{Algorithm, Engine, Randomness, SigningKey, kex};

static ARENA: LazyLock<&[AtomicU8]> = LazyLock::new(|| {
    const SIZE: usize = 1 << 29;
    // SAFETY: the size is not zero.
    let start = unsafe { System.alloc_zeroed(Layout::new::<[AtomicU8; SIZE]>()) };
    // SAFETY: unless it is null, it points to that many zeros, which are never freed.
    unsafe { start.cast::<[AtomicU8; SIZE]>().as_ref() }.map_or(&[], |arena| arena)
});
static USED: AtomicUsize = AtomicUsize::new(0);

struct NeverReuses;

// SAFETY: each allocation is its own aligned part of the arena, whose atomics may be written
// through a shared reference.
unsafe impl GlobalAlloc for NeverReuses {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let room = layout.size() + layout.align();
        let Some(part) = ARENA.get(USED.fetch_add(room, Relaxed)..).and_then(|rest| rest.get(..room)) else {
            return std::ptr::null_mut();
        };
        let start = part.as_ptr().cast::<u8>().cast_mut();
        start.wrapping_add(start.align_offset(layout.align()))
    }

    unsafe fn dealloc(&self, _: *mut u8, _: Layout) {}
}

#[global_allocator]
static ALLOCATOR: NeverReuses = NeverReuses;

type Pattern = [u8; 24];

fn is_on_heap(pattern: &Pattern) -> bool {
    let matches = |window: &[AtomicU8]| window.iter().zip(pattern).all(|(byte, wanted)| byte.load(Relaxed) == *wanted);
    ARENA[..USED.load(Relaxed)].windows(pattern.len()).any(matches)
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
    let loaded = SecretKeyFile::parse(&text).unwrap().unlock(None).unwrap();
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
    assert!(alive.iter().all(is_on_heap), "{set}: the search must be able to find them");

    drop((key, signer, text, loaded, packed));
    let gone = [widened(4), *seed.first_chunk().unwrap()];
    assert!(!alive.iter().chain(&gone).any(is_on_heap), "{set}");
}

fn exchange_is_wiped() {
    let (secret, offer) = kex::offer(kex::Algorithm::NewHope).unwrap();
    let (bobs, answer) = kex::accept(kex::Algorithm::NewHope, &offer).unwrap();
    let state = secret.into_armor();
    let alices = Box::new(kex::Secret::from_armor(&state).unwrap().finish(&answer).unwrap());
    let patterns = [digits_on_line(&state, 1), *bobs.as_bytes().first_chunk().unwrap()];
    assert!(patterns.iter().all(is_on_heap));
    drop((state, alices));
    assert!(!patterns.iter().any(is_on_heap));
}

/// One test, so that no other thread writes while the heap is searched.
#[test]
fn secrets_are_gone_from_the_heap_after_their_keys_are_dropped() {
    exchange_is_wiped();
    keys_are_wiped("TESLA#-II", false);
    Engine::default().with_threads(2.try_into().unwrap()).run(|| keys_are_wiped("p-III", false));
    keys_are_wiped("TESLA-416", false);
    keys_are_wiped("p-I", true);
}
