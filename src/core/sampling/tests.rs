use std::cell::Cell;

use shake::digest::{ExtendableOutput, Update, XofReader};

use super::wide_gaussian::Sampler;
use crate::core::backend::{Distribution, Kernels, MOST_LANES};
use crate::core::portable::wide_gaussian::{STRIPES, keep_probability, trial};
use crate::core::qtesla::params::{self as qtesla, Params};
use crate::core::testing::{Random, assert_deviation, back_ends, sha256};
use crate::core::{tesla, tesla_sharp};
use crate::secret::Flaws;

fn threshold(p: &Params, j: usize) -> u128 {
    let [high, low] = p.gaussian.thresholds[j - 1];
    let low_bits = if p.gaussian.two_words { 63 - u32::from(p.gaussian.two_limbs_a_word) } else { 0 };
    (high as u128) << low_bits | low as u128
}

/// A key that is stored as a seed changes with any threshold. These are hashes of whole tables that
/// were computed with 90-digit decimals, each threshold in 16 bytes, big-endian.
#[test]
fn gaussian_tables_are_right_to_the_last_bit() {
    let expected = [
        "178f7bd38aed6e080bc5f5c40b6ce3927342414ba4e43c769dec5fdd62b34232",
        "66258fb5062d5faa4e02ccee1cfb8cc177246749b106be3c6bcf313a54671c0f",
        "c7490b2a3b9ec5c72101558a015f940f0257eae0fb73d3e1ce5d030f291be6cc",
        "477a644f3e73e149281f344acb21eed79a64696478c5a67dfea4a7f68a40e168",
        "a697d98411409539081065fc072a487b73e4fb912c27ac063ee41832d4173e6f",
        "656d1e8adeae88a54a20c4f428bf4108b8774766049200cbc68386ee8f0594fe",
        "5ee133d75105e57def180b2f90fc258e7bc46d1e4351c4ad324f6f63b338e486",
        "5ee133d75105e57def180b2f90fc258e7bc46d1e4351c4ad324f6f63b338e486",
    ];
    let hash_of_table = |p: &Params| {
        let rows = 1..=p.gaussian.thresholds.len();
        sha256(&rows.flat_map(|j| threshold(p, j).to_be_bytes()).collect::<Vec<_>>())
    };
    assert_eq!(qtesla::ALL.map(hash_of_table), expected);
}

#[test]
fn table_sampler_has_the_deviation_of_each_set() {
    for (p, sigma) in qtesla::ALL.iter().zip([22.93, 10.2, 7.64, 8.5, 8.5, 8.5, 8.5, 8.5]) {
        let mut samples = vec![0; 1 << 19];
        Kernels::best().gaussian(&Random(1).bytes(samples.len() * p.gaussian.sample_bytes()), p.gaussian, &mut samples);
        assert_deviation(&samples.into_iter().map(i32::from).collect::<Vec<_>>(), sigma);
    }
}

#[test]
fn wide_sampler_has_the_deviation_of_each_set_and_the_right_weight_at_zero() {
    let sets =
        [tesla::params::ALL.map(|p| (p.gaussian, p.sigma)), tesla_sharp::params::ALL.map(|p| (p.gaussian, p.sigma))]
            .concat();
    assert!(sets.iter().map(|&(_, sigma)| sigma).eq([114.0, 55.0, 134.19, 139.29]));
    for (distribution, sigma) in sets {
        let mut samples = vec![0; 1 << 20];
        let sampler = Sampler { kernels: Kernels::best(), distribution, name: "test", seed: &[1; 32] };
        sampler.fill([((b'S', 0), &mut samples[..])], |_| Flaws::default());
        let zeros = samples.iter().filter(|&&x| x == 0).count() as f64;
        let expected = samples.len() as f64 / (sigma * std::f64::consts::TAU.sqrt());
        assert!((zeros - expected).abs() < 5.0 * expected.sqrt(), "{zeros} zeros, not {expected}");
        assert_deviation(&samples.into_iter().map(i32::from).collect::<Vec<_>>(), sigma);
    }
}

/// The expected values were computed with 90-digit decimals.
#[test]
fn keep_probability_is_within_two_to_the_minus_sixty() {
    let (tesla, sharp) = (Distribution::with_sigma(114, 135), Distribution::binary(158));
    for (distribution, x, z, expected) in [
        (tesla, 0, 0, 1 << 63),
        (tesla, 0, 1, 9223017189416641073),
        (tesla, 3, 500, 314026224371205827),
        (tesla, 1, 269, 1139871903294419423),
        (sharp, 2, 400, 1736358686554120195),
        (sharp, 7, 7 * 158, 1 << 63),
    ] {
        assert!(keep_probability(distribution, x, z).abs_diff(expected) <= 8, "x = {x}, z = {z}");
    }
}

#[test]
fn values_that_eleven_bits_cannot_hold_are_dropped() {
    let in_stripe_six = |offset: u64| [0xffff_ffff_f5c5_89e7, (u64::MAX / 158 * offset + (1 << 40)) & !1, 0];
    let distribution = tesla_sharp::params::I.gaussian;
    assert_eq!(trial(distribution, in_stripe_six(75)), (1023, true));
    assert_eq!(trial(distribution, in_stripe_six(76)), (1024, false));
}

/// A probability depends only on z, so this shows that no back end rounds any of them differently.
#[test]
fn every_value_is_kept_just_below_its_probability_and_dropped_at_it() {
    for distribution in [tesla::params::ALL.map(|p| p.gaussian), tesla_sharp::params::ALL.map(|p| p.gaussian)].concat()
    {
        let xi = u64::from(distribution.stripe);
        let (mut stream, mut expected) = (Vec::new(), Vec::new());
        for z in 0..8 * xi {
            let (x, offset) = ((z / xi) as usize, u128::from(z % xi));
            // The least and the greatest words that choose this stripe, and this value in it.
            let first_a = if x == 0 { 0 } else { STRIPES[x - 1] };
            let last_a = STRIPES.get(x).map_or(u64::MAX, |next| next - 1);
            let start_of = |offset: u128| (offset << 63).div_ceil(xi.into()) << 1;
            let (first_b, last_b) = (start_of(offset) as u64, (start_of(offset + 1) - 1) as u64);
            let last_u = (keep_probability(distribution, x as u64, z) - 1) << 1 | 1;

            for (a, b, value) in [(first_a, first_b, z as i32), (last_a, last_b, -(z as i32))] {
                for u in [Some(last_u), last_u.checked_add(1)].into_iter().flatten() {
                    stream.extend([a, b, u].map(u64::to_le_bytes).as_flattened());
                }
                let is_minus_zero = z == 0 && b == last_b;
                if z <= distribution.largest.into() && !is_minus_zero {
                    expected.push(value);
                }
            }
        }
        // Zeros, which are kept, so that all of the trials above are in whole vectors.
        stream.extend([0; 32 * 24]);
        expected.extend([0; 32]);
        for kernels in back_ends() {
            let mut values = vec![0; stream.len() / 24 + 8];
            let kept = kernels.wide_gaussian(&stream, distribution, &mut values);
            assert!(values[..kept] == expected, "ξ = {xi}, {kernels:?}");
        }
    }
}

/// Gauss(tag, index), one trial at a time from another crate's SHAKE.
fn plain_stream(distribution: Distribution, tag: u8, index: usize) -> impl Iterator<Item = i16> {
    let input = [&b"test"[..], &[1; 32], &[tag], &(index as u64).to_le_bytes()].concat();
    let mut reader = shake::Shake256::default().chain(input).finalize_xof();
    let trials = std::iter::repeat_with(move || {
        let mut words = [[0; 8]; 3];
        reader.read(words.as_flattened_mut());
        trial(distribution, words.map(u64::from_le_bytes))
    });
    trials.filter(|&(_, is_kept)| is_kept).map(|(value, _)| value as i16)
}

#[test]
fn rows_drawn_together_are_those_of_their_own_streams_also_after_a_failed_check() {
    let distribution = tesla_sharp::params::I.gaussian;
    let passes = |row: &[i16]| row[0] > 0;
    for (count, length) in (1..=MOST_LANES).zip([700, 1, 416, 5, 200, 33, 12, 100]) {
        let mut expected = Vec::new();
        for index in 0..count {
            let mut stream = plain_stream(distribution, b'E', index);
            let mut draws = std::iter::repeat_with(|| Vec::from_iter(stream.by_ref().take(length)));
            expected.extend(draws.find(|row| passes(row)).unwrap());
        }
        for kernels in back_ends() {
            let (mut rows, checks) = (vec![0; count * length], Cell::new(0));
            let check = |row: &[i16]| {
                checks.set(checks.get() + 1);
                Flaws((!passes(row)).into())
            };
            let sampler = Sampler { kernels, distribution, name: "test", seed: &[1; 32] };
            sampler.fill((0..).map(|index| (b'E', index)).zip(rows.chunks_mut(length)), check);
            assert_eq!(rows, expected, "{count} rows, {kernels:?}");
            assert!(count < 4 || checks.get() > count, "no row was drawn again");
        }
    }
}
