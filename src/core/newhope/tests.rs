use super::params::{JARJAR, NEWHOPE, NEWHOPE_TOR, VALUE_WIDTH};
use super::sample::{Noise, parse};
use super::{accept, finish, offer};
use crate::core::backend::{Kernels, SortingRows};
use crate::core::polynomial::Arithmetic;
use crate::core::testing::{Random, assert_deviation, back_ends, bytes, seed, vectors};

const Q: i32 = 12289;

#[test]
fn exchanges_match_their_vectors_on_each_back_end() {
    let sets = vectors("key-exchange.json");
    for (p, kernels) in
        back_ends().into_iter().flat_map(|kernels| [&NEWHOPE, &NEWHOPE_TOR, &JARJAR].map(|p| (p, kernels)))
    {
        for case in sets[p.about.name].as_array().unwrap() {
            let (secret, first) = offer(p, kernels, &seed(&case["a_seed"]), &seed(&case["alice_noise_seed"]));
            assert_eq!(first, bytes(&case["message_a"]));
            let (key, second) = accept(p, kernels, &first, &seed(&case["bob_noise_seed"]));
            assert_eq!(second, bytes(&case["message_b"]));
            assert_eq!([*key, *finish(p, kernels, secret, &second)], [seed(&case["shared_key"]); 2]);
        }
    }
}

#[test]
fn noise_has_the_deviation_of_its_binomial() {
    for (p, sigma) in [(&NEWHOPE, 8f64.sqrt()), (&JARJAR, 12f64.sqrt())] {
        let mut noise = Noise::new(p, Kernels::best(), &[3; 32]);
        assert_deviation(&(0..1200).flat_map(|nonce| noise.samples(nonce).to_vec()).collect::<Vec<_>>(), sigma);
    }
}

#[test]
fn packed_value_of_q_or_more_counts_modulo_q() {
    for kernels in back_ends() {
        let answer_to = |value: i32| {
            let mut message = vec![0; NEWHOPE.offer_bytes()];
            kernels.pack_into(&[value; 1024], VALUE_WIDTH, &mut message);
            accept(&NEWHOPE, kernels, &message, &[1; 32])
        };
        assert!(
            answer_to(Q) == answer_to(0)
                && answer_to(16383) == answer_to(16383 - Q)
                && answer_to(16383) != answer_to(0)
        );
    }
}

/// HelpRec and Rec for one key bit, with the divisions that the kernels avoid.
fn by_the_formulas(v: &[i32], coin: i32, r: &[i32]) -> (Vec<i32>, bool) {
    let last = v.len() - 1;
    let x: Vec<_> = v.iter().map(|v| 8 * v + 4 * coin).collect();
    let distance: i32 = x.iter().map(|x| (x - 2 * Q * ((x + Q) / (2 * Q))).abs()).sum();
    let k = i32::from(distance >= Q * v.len() as i32 / 2);
    let w: Vec<_> = x.iter().map(|x| (x + Q * (1 - k)) / (2 * Q)).collect();
    let hints = (0..=last).map(|j| if j < last { w[j] - w[last] } else { k + 2 * w[last] }.rem_euclid(4));

    let t = (0..=last).map(|j| (8 * v[j] - Q * (r[last] + if j < last { 2 * r[j] } else { 0 })).rem_euclid(8 * Q));
    (hints.collect(), t.map(|t| t.min(8 * Q - t)).sum::<i32>() < 2 * Q * v.len() as i32)
}

#[test]
fn reconciliation_matches_its_formulas_with_ties() {
    let mut random = Random(1);
    for (n, round) in (0..200).flat_map(|round| [(1024, round), (512, round)]) {
        // Values beside multiples of q/8 sit on the edges of cells, and often make exact ties.
        let near_edges = random.values(n, 0, 8).into_iter().zip(random.values(n, -1, 1));
        let near_edges = near_edges.map(|(eighth, offset)| (eighth * Q / 8 + offset).rem_euclid(Q)).collect();
        let v: Vec<i32> = if round % 2 == 0 { near_edges } else { random.values(n, 0, Q - 1) };
        let (coins, r) = (random.seed(), random.values(n, 0, 3));
        for kernels in back_ends() {
            let (mut hints, mut key) = (vec![0; n], [0; 32]);
            kernels.hints(Q, &v, &coins, &mut hints);
            kernels.reconcile(Q, &v, &r, &mut key);
            for i in 0..256 {
                let column = |values: &[i32]| values[i..].iter().step_by(256).copied().collect::<Vec<_>>();
                let expected = by_the_formulas(&column(&v), i32::from(coins[i / 8] >> (i % 8) & 1), &column(&r));
                assert_eq!((column(&hints), key[i / 8] >> (i % 8) & 1 == 1), expected);
            }
        }
    }
}

#[test]
fn tie_in_rec_gives_a_zero_bit() {
    // The distances are 8·6144 and 8·6144, then 8 or 0 more: 8q exactly, or just below it.
    for (third, bit) in [(1, 0), (0, 1)] {
        let mut v = [0; 1024];
        (v[0], v[256], v[512]) = (6144, 6144, third);
        for kernels in back_ends() {
            let mut key = [0; 32];
            kernels.reconcile(Q, &v, &[0; 1024], &mut key);
            assert_eq!(key[0] & 1, bit);
        }
    }
}

#[test]
fn parse_skips_a_word_of_exactly_five_q() {
    use ::shake::digest::ExtendableOutput;
    let words_of = |seed: &[u8]| {
        let mut stream = [0; 4096];
        ::shake::Shake128::digest_xof(seed, &mut stream);
        stream.as_chunks().0.iter().map(|word| i32::from(u16::from_le_bytes(*word))).collect::<Vec<_>>()
    };
    let seed = (0u32..).map(u32::to_le_bytes).find(|seed| words_of(seed)[..1000].contains(&(5 * Q))).unwrap();
    let expected: Vec<_> =
        words_of(&seed).into_iter().filter(|&word| word < 5 * Q).map(|word| word % Q).take(1024).collect();
    for kernels in back_ends() {
        let ring = Arithmetic { kernels, ring: NEWHOPE.ring };
        let [one, zero] = [1, 0].map(|value| ring.ntt_in_natural_order(&[value; 1024]));
        assert_eq!(
            ring.in_natural_order(ring.multiply_add(&parse(&NEWHOPE, kernels, &seed), &one, &zero))[..],
            expected
        );
    }
}

#[test]
fn sorting_moves_words_of_five_q_or_more_to_the_end_and_loses_none() {
    const LIMIT: u16 = 5 * Q as u16;
    let mut random = Random(1);
    for (kernels, spread) in back_ends().into_iter().flat_map(|kernels| [1, 2, 4000].map(|spread| (kernels, spread))) {
        let words = random.values(84 * 16, 5 * Q - 2 * spread, 5 * Q + spread);
        let before: SortingRows = std::array::from_fn(|i| std::array::from_fn(|j| words[16 * i + j] as u16));
        let mut after = before;
        kernels.sort_columns(&mut after, LIMIT);
        for j in 0..16 {
            let [mut before, mut after] = [before, after].map(|rows| rows.map(|row| row[j]));
            assert!(after.is_sorted_by_key(|&word| word >= LIMIT));
            before.sort_unstable();
            after.sort_unstable();
            assert_eq!(before, after);
        }
    }
}
