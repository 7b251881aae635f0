//! Searching the part of a stack that has been left.

use std::fs::File;
use std::hint::black_box;
use std::os::unix::fs::FileExt;

use zeroize::Zeroizing;

use crate::Pattern;

const DEPTH: usize = 768 << 10;

#[inline(never)]
fn zero_what_lies_below() {
    black_box(&mut [0u8; DEPTH + (64 << 10)]);
}

/// Gives an address above all that `work` used, and far enough down that later calls spare it.
#[inline(never)]
fn far_down(work: &dyn Fn()) -> usize {
    let gap = [0u8; 16 << 10];
    black_box(&gap);
    work();
    black_box(&gap).as_ptr().addr()
}

/// The stack below `work`'s caller, the deepest byte first.
fn left_by(work: &dyn Fn()) -> Zeroizing<Vec<u8>> {
    let (memory, mut copy) = (File::open("/proc/self/mem").unwrap(), Zeroizing::new(vec![0; DEPTH]));
    zero_what_lies_below();
    let top = far_down(black_box(work));
    memory.read_exact_at(&mut copy, (top - DEPTH) as u64).unwrap();
    copy
}

fn is_left_by(work: &dyn Fn(), pattern: &Pattern) -> bool {
    has_word_of(&left_by(work), pattern)
}

/// Keccak's lanes are apart in memory, so a word is looked for, and not the whole. Inlined, this would
/// keep the words in registers during the next work, which would save them on the stack.
#[inline(never)]
fn has_word_of(stack: &[u8], pattern: &Pattern) -> bool {
    stack.windows(8).any(|word| black_box(pattern).as_chunks::<8>().0.iter().any(|part| part == word))
}

/// Whether the wiping went as deep as the work, so that only a few return addresses lie deep down.
pub fn is_all_wiped_after(work: impl Fn()) -> bool {
    left_by(&work)[..DEPTH - (16 << 10)].iter().filter(|&&byte| byte != 0).count() < 64
}

#[track_caller]
pub fn assert_wiped(what: &str, pattern: &Pattern, work: impl Fn()) {
    assert!(is_left_by(&|| _ = black_box(&black_box(*pattern)), pattern), "the search must be able to find {what}");
    assert!(!is_left_by(&work, pattern), "{what} is still on the stack");
}
