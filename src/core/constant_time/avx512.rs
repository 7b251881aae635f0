//! Each AVX-512 kernel must run the same instructions, on the same addresses, for all secrets.

use std::collections::BTreeSet;
use std::hint::black_box;

use bytemuck::{cast_slice, cast_slice_mut};

use super::trace::{self, Event};
use crate::core::avx512::Avx512;
use crate::core::backend::{Candidates, ChaCha, Flow, Kernels, Lane, Rounds};
use crate::core::qtesla::params::{ALL, P_III};
use crate::core::testing::Random;
use crate::core::vector::token::for_each_kernel;
use crate::core::vector::{Simd, Token};
use crate::core::{ring, tesla_sharp};
use crate::encoding::bits::Width;

/// Random ones, and those that a comparison would treat alike: zeros, small ones, and the ends of the range.
fn secrets(count: usize, least: i32, most: i32) -> Vec<Vec<i32>> {
    let mut random = Random(1);
    let mut all = random.with_extremes(count, least, most);
    all.truncate(4);
    all.extend([vec![0; count], random.values(count, least.max(-2), most.min(2))]);
    all
}

fn any(count: usize) -> Vec<Vec<i32>> {
    secrets(count, i32::MIN, i32::MAX)
}

/// Enough for a group of vectors, a single vector and a tail.
const TRIALS: usize = 32 + 8 + 3;

/// Streams of the wide Gaussian sampler. Which trials are dropped is public, so it is the same ones.
fn trials() -> Vec<Vec<i32>> {
    let mut streams = any(6 * TRIALS);
    for stream in &mut streams {
        for (i, trial) in stream.as_chunks_mut::<6>().0.iter_mut().enumerate() {
            // With this bit in b, the value is not the first of its stripe. So it is not −0, and its
            // probability is neither 0 nor 1: the least u keeps it, and the greatest drops it.
            trial[3] |= 1 << 28;
            trial[4..].fill(if i % 3 == 1 { -1 } else { 0 });
        }
    }
    // Random words almost never reach the outer stripes.
    let mut outer = streams[2].clone();
    outer.as_chunks_mut::<6>().0.iter_mut().for_each(|trial| trial[1] = -1);
    streams.push(outer);
    streams
}

/// The first events in which two of the secrets' traces differ.
fn first_difference(secrets: &[Vec<i32>], mut kernel: impl FnMut(&mut [i32])) -> Option<[Event; 2]> {
    let (mut place, mut traces) = (secrets[0].clone(), Vec::new());
    for secret in secrets {
        place.copy_from_slice(secret);
        traces.push(trace::of(&mut || kernel(black_box(&mut place))));
    }
    let first = traces.remove(0);
    assert!(first.len() > 100, "nothing was traced");
    let at = |other: &[Event]| first.iter().zip(other).position(|(a, b)| a != b);
    let (at, mut other) = traces.into_iter().find_map(|other| Some((at(&other)?, other)))?;
    Some([{ first }.swap_remove(at), other.swap_remove(at)])
}

#[derive(Default)]
struct Checked(BTreeSet<&'static str>);

impl Checked {
    fn kernel<T>(&mut self, name: &'static str, secrets: &[Vec<i32>], mut kernel: impl FnMut(&mut [i32]) -> T) {
        let difference = first_difference(secrets, |secret| _ = black_box(kernel(secret)));
        assert_eq!(difference, None, "a secret steers {name}");
        self.0.insert(name);
    }

    /// Every length of transform, with and without room for lazy reduction.
    fn arithmetic(&mut self, k: Kernels) {
        for ring in [&ring::QTESLA_I, &ring::QTESLA_P_I, &ring::QTESLA_P_III, &ring::QTESLA_P_III_2019] {
            let (most, mut out) = (ring.q as i32 - 1, vec![0; ring.n]);
            self.kernel("forward", &secrets(ring.n, -most, most), |f| k.forward(ring, f, &mut out));
            self.kernel("inverse", &secrets(ring.n, 0, most), |f| k.inverse(ring, cast_slice_mut(f)));
        }
        let (ring, mut out) = (P_III.ring, [0; 256]);
        let residues = secrets(512, 0, ring.q as i32 - 1);
        fn halves(values: &[i32]) -> [&[u32]; 2] {
            cast_slice(values).split_at(256).into()
        }
        self.kernel("multiply", &residues, |f| k.multiply(ring, halves(f)[0], halves(f)[1], &mut out));
        self.kernel("multiply_two", &residues, |f| k.multiply_two(ring, halves(f), halves(f), &mut out));
        self.kernel("scale", &any(256), |f| k.scale(ring, cast_slice_mut(f), ring.radix));
        self.kernel("add", &residues, |f| {
            let (values, addends) = cast_slice_mut(f).split_at_mut(256);
            k.add(ring, values, addends);
        });
        self.kernel("transpose", &any(256), |f| k.transpose(cast_slice_mut(f)));
        self.kernel("reverse", &any(256), |f| k.reverse(f, cast_slice_mut(&mut out)));
        self.kernel("add_columns", &secrets(96 * 7 + 7, -1 << 23, 1 << 23), |f| {
            k.add_columns(&f[7..], &f[..7], &mut [0; 96])
        });
        self.kernel("sum_windows", &any(400), |f| k.sum_windows(cast_slice(f), &[0, 1, 31, 400], &mut [0; 320]));
        for q in [0, ring.q as i32] {
            self.kernel("add_small", &residues, |f| {
                let (values, small) = f.split_at_mut(256);
                k.add_small(values, &cast_slice(small)[..256], q);
            });
        }
        self.kernel("high_bits", &residues, |f| k.high_bits(P_III.rounding(), f, &mut [0; 512]));
        self.kernel("outside_margins", &residues, |f| k.outside_margins(P_III.rounding(), P_III.margins(), f));
        self.kernel("exceeds", &any(256), |f| k.exceeds(f, P_III.z_bound()));
        self.kernel("largest_exceed", &any(256), |f| k.largest_exceed(cast_slice(f), P_III.h, P_III.l_e));
    }

    fn hashing(&mut self, k: Kernels) {
        for (count, is_input) in [1, 3, 8].into_iter().flat_map(|count| [(count, true), (count, false)]) {
            self.kernel("keccak", &any(count * 2 * (25 + 21)), |words| {
                let mut lanes = arrayvec::ArrayVec::<_, 8>::new();
                for (i, words) in cast_slice_mut::<_, u64>(words).chunks_mut(25 + 21).enumerate() {
                    let ((state, block), rate) = (words.split_first_chunk_mut().unwrap(), [168, 136][i % 2]);
                    let block = &mut cast_slice_mut(block)[..rate];
                    lanes.push(Lane { state, rate, flow: if is_input { Flow::In(block) } else { Flow::Out(block) } });
                }
                k.keccak(&mut lanes, Rounds::Turbo, 1);
            });
        }
        self.kernel("key_stream", &any(8), |key| {
            k.key_stream(ChaCha::Eight, cast_slice(key).try_into().unwrap(), 1, 0, &mut [[0; 64]; 19]);
        });
    }

    fn sampling_and_packing(&mut self, k: Kernels) {
        for rule in [P_III.y_candidates(), P_III.a_candidates(), Candidates::below(61445, 2, 16)] {
            // Which candidates are skipped is public, so it is the same ones.
            let stream = |values: &Vec<i32>| {
                let candidate = |(i, &value): (usize, &i32)| if i % 7 == 3 { rule.limit } else { value as u32 };
                let bytes =
                    values.iter().enumerate().flat_map(|it| candidate(it).to_le_bytes().into_iter().take(rule.bytes));
                bytes.collect::<Vec<_>>().as_chunks().0.iter().map(|&word| i32::from_le_bytes(word)).collect()
            };
            let streams: Vec<_> = secrets(188, 0, rule.limit as i32 - 1).iter().map(stream).collect();
            self.kernel("uniform", &streams, |stream| k.uniform(cast_slice(stream), rule, &mut [0; 200]));
        }
        for table in ALL.map(|p| p.gaussian) {
            self.kernel("gaussian", &any(32 * table.sample_bytes()), |it| {
                k.gaussian(cast_slice(it), table, &mut [0; 128])
            });
        }
        self.kernel("wide_gaussian", &trials(), |stream| {
            k.wide_gaussian(cast_slice(stream), tesla_sharp::params::II.gaussian, &mut [0; TRIALS + 8])
        });
        for width in
            [8, 10, 14, 22, 23, 24, 29, 30].into_iter().flat_map(|bits| [Width::signed(bits), Width::unsigned(bits)])
        {
            let (least, mut bytes) = (width.least() as i32, vec![0; width.bytes(96)]);
            self.kernel("pack", &secrets(96, least, least + width.mask() as i32), |f| k.pack(f, width, &mut bytes));
            self.kernel("unpack", &any(bytes.len() / 4), |it| k.unpack(cast_slice(it), width, &mut [0; 96]));
        }
    }
}

#[test]
#[ignore = "needs an optimized build and AVX-512; .ci/constant-time runs it"]
fn secrets_steer_no_step_of_a_kernel() {
    let (kernels, mut checked) = (Kernels::Avx512(Avx512::detect().expect("it needs AVX-512")), Checked::default());
    checked.arithmetic(kernels);
    checked.hashing(kernels);
    checked.sampling_and_packing(kernels);

    // These are borrowed from AVX2, where valgrind checks them.
    checked.0.extend(["binomial", "sort_columns", "hints", "reconcile"]);
    macro_rules! must_be_checked {
        ($name:ident) => {
            assert!(checked.0.contains(stringify!($name)), "{} was left out", stringify!($name))
        };
    }
    for_each_kernel!(must_be_checked);
}

#[test]
#[ignore = "needs an optimized build and AVX-512; .ci/constant-time runs it"]
fn planted_branch_address_and_mask_show_in_the_steps() {
    let (s, table) = (Avx512::detect().expect("it needs AVX-512"), [0u8; 256]);
    let leak = |plant: &dyn Fn(u32, &mut [i32])| {
        first_difference(&any(64), |f| Token::exceeds(s, || plant(s.signs(s.first(f)), f))).map(|[event, _]| event)
    };
    assert_eq!(leak(&|signs, _| _ = black_box(signs)), None);
    assert!(matches!(leak(&|signs, _| _ = (signs == 0).then(|| black_box(0))), Some(Event::Instruction(_))));
    assert!(matches!(
        leak(&|signs, _| _ = black_box(black_box(&table)[signs as usize % 256])),
        Some(Event::Address(_))
    ));
    #[allow(unsafe_code)]
    // SAFETY: `s` proves the feature, and `f` has room for sixteen values.
    let masked_store = |signs: u32, f: &mut [i32]| unsafe {
        std::arch::x86_64::_mm512_mask_storeu_epi32(f.as_mut_ptr(), signs as u16, s.splat(0));
    };
    assert!(matches!(leak(&masked_store), Some(Event::Mask(_))));
}
