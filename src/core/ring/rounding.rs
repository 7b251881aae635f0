//! The split of a residue into high and low bits.

/// With x centred into [−⌊q/2⌋, ⌊q/2⌋], high(x) = ⌊(x + 2^(d−1) − 1) / 2^d⌋ and
/// low(x) = x − 2^d·high(x). So a tie rounds down.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rounding {
    pub(crate) q: i32,
    pub(crate) d: u32,
}

/// The largest |low(x)| and |x| that a signer lets through.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Margins {
    pub(crate) low: i32,
    pub(crate) centred: i32,
}

impl Rounding {
    /// 2^(d−1) − 1.
    pub(crate) const fn bias(self) -> i32 {
        (1 << (self.d - 1)) - 1
    }

    /// The values whose high bits stay the same when they move by up to `distance`.
    pub(crate) const fn clear_by(self, distance: u32) -> Margins {
        Margins { low: self.bias() - distance as i32, centred: self.q / 2 - distance as i32 }
    }
}
