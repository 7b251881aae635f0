//! The unit of the results, and the speed of the processor's core.
//!
//! The time-stamp counter ticks at a fixed rate, while the core runs faster or slower. Papers turn
//! that boost off, so that their cycles are the core's. We measure the core's speed instead.

use clap::ValueEnum;

use super::counter;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Clock {
    /// Cycles of the time-stamp counter on x86-64, and nanoseconds elsewhere
    Counter,
    /// Cycles of the processor's core, as papers count them
    Core,
}

impl Clock {
    pub fn unit(self) -> &'static str {
        match self {
            Self::Counter => counter::UNIT,
            Self::Core => "core cycles",
        }
    }
}

pub const CAN_MEASURE_CORE: bool = cfg!(any(target_arch = "x86_64", target_arch = "aarch64"));

/// A chain takes about 50 µs: long beside the counter's steps, but short enough to be seldom interrupted.
const BLOCKS_IN_CHAIN: u32 = 1500;
const ADDITIONS_IN_BLOCK: u32 = 100;

/// The core's cycles in one tick of the counter, right now.
pub fn cycles_per_tick() -> Option<f64> {
    if !CAN_MEASURE_CORE {
        return None;
    }
    // An interruption can only make a chain slower.
    let ticks = (0..3).map(|_| counter::time(chain_of_additions).0).min()?;
    Some(f64::from(BLOCKS_IN_CHAIN * ADDITIONS_IN_BLOCK) / ticks.max(1) as f64)
}

/// Each addition waits for the one before, and takes one cycle. The loop's own instructions run
/// beside them. The addend is in a register, because some processors add a constant in no time.
fn chain_of_additions() -> u64 {
    let addend = std::hint::black_box(0x9e37_79b9_7f4a_7c15);
    let mut sum = addend;
    for _ in 0..BLOCKS_IN_CHAIN {
        sum = add_repeatedly(sum, addend);
    }
    sum
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[allow(unsafe_code)]
#[inline(always)]
fn add_repeatedly(mut sum: u64, addend: u64) -> u64 {
    // SAFETY: an addition changes only the register of `sum` and the flags, and touches no memory.
    unsafe {
        std::arch::asm!(
            ".rept {count}",
            #[cfg(target_arch = "x86_64")]
            "add {sum}, {addend}",
            #[cfg(target_arch = "aarch64")]
            "add {sum}, {sum}, {addend}",
            ".endr",
            count = const ADDITIONS_IN_BLOCK,
            sum = inout(reg) sum,
            addend = in(reg) addend,
            options(nomem, nostack),
        );
    }
    sum
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
fn add_repeatedly(sum: u64, addend: u64) -> u64 {
    sum.wrapping_add(addend.wrapping_mul(ADDITIONS_IN_BLOCK.into()))
}

#[test]
fn chain_has_as_many_additions_as_are_counted() {
    let terms = 1 + BLOCKS_IN_CHAIN * ADDITIONS_IN_BLOCK;
    assert_eq!(chain_of_additions(), 0x9e37_79b9_7f4a_7c15u64.wrapping_mul(terms.into()));
}
