//! A logarithmic axis, and short figures for it.

/// More would crowd their labels.
const MOST_TICKS: usize = 8;

pub struct Scale(Vec<u64>);

impl Scale {
    /// From the last tick below all `values` to the first above them.
    pub fn around(values: impl Iterator<Item = u64> + Clone) -> Self {
        let (least, most) = (values.clone().min().unwrap_or(1), values.max().unwrap_or(1));
        let ticks_at = |digits: &[u64]| {
            let all: Vec<_> =
                (0..19).flat_map(|power| digits.iter().map(move |digit| digit * 10u64.pow(power))).collect();
            let first = all.partition_point(|&tick| tick <= least).saturating_sub(1);
            all[first..=all.partition_point(|&tick| tick <= most.max(1)).min(all.len() - 1)].to_vec()
        };
        let fitting =
            [&[1, 2, 3, 5, 7][..], &[1, 2, 5], &[1, 3]].map(ticks_at).into_iter().find(|it| it.len() <= MOST_TICKS);
        Self(fitting.unwrap_or_else(|| ticks_at(&[1])))
    }

    pub fn ticks(&self) -> &[u64] {
        &self.0
    }

    /// From 0 at the first tick to 1 at the last.
    pub fn share_of(&self, value: u64) -> f64 {
        let from_first = |value: u64| (value.max(1) as f64 / self.0[0] as f64).ln();
        from_first(value) / from_first(self.0[self.0.len() - 1])
    }
}

/// Such as `9.12k` or `765k`, with at least this many `digits`.
pub fn short(value: u64, digits: usize) -> String {
    let power = value.max(1).ilog10() as usize;
    let thousands = (power / 3).min(4);
    let number = value as f64 / 1000u64.pow(thousands as u32) as f64;
    format!("{number:.*}{}", digits.saturating_sub(1 + power % 3), ["", "k", "M", "G", "T"][thousands])
}

#[test]
fn axis_fits_its_values_and_numbers_are_shortened() {
    let scale = Scale::around([1_100, 1_430, 4_000].into_iter());
    assert_eq!(scale.ticks(), [1_000, 2_000, 3_000, 5_000]);
    assert_eq!([1_000, 5_000].map(|value| scale.share_of(value)), [0.0, 1.0]);
    assert_eq!(Scale::around([0].into_iter()).ticks(), [1, 2]);
    assert_eq!(Scale::around([50_000, 1_400_000_000].into_iter()).ticks().len(), 7);
    assert_eq!([9_120, 764_800, 1_230_300].map(|value| short(value, 3)), ["9.12k", "765k", "1.23M"]);
    assert_eq!([2_000, 50_000].map(|value| short(value, 1)), ["2k", "50k"]);
}
