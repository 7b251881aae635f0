//! What has too many inputs to try, Z3 proves: the products and butterflies, for all operands and
//! all roots in each ring. The vector kernels' own code writes the formulas, with its own constants.

mod solver;

use solver::{RADIX, Solver, Term};

use super::modular::{Constants, shoup};
use super::ntt::{Transform, is_roomy};
use super::{Simd, WideSimd, pointwise};
use crate::core::ring::{self, Ring};

/// The formulas of one proof.
struct Proof {
    s: Solver,
    ring: &'static Ring,
    q: u64,
}

impl Proof {
    fn new(ring: &'static Ring) -> Self {
        Self { s: Solver::default(), ring, q: ring.q.into() }
    }

    fn is_below(&self, x: Term, limit: u64) -> String {
        format!("(<= 0 {} {})", self.s.text(x), limit - 1)
    }

    fn is_congruent(&self, x: Term, expected: Term) -> String {
        format!("(= 0 (mod {} {}))", self.s.text(self.s.sub(x, expected)), self.q)
    }

    /// Any factor w with its quotient, which is right if the remainder is below q. A test in
    /// `every_value.rs` shows that of the tables.
    fn factor(&self, remainder_limit: u64) -> Constants<&Solver> {
        let values = self.s.below("w", self.q);
        let remainder = format!("(- (* {RADIX} w) (* {} quotient))", self.q);
        let fact = format!("(and (<= 0 quotient) (<= 0 {remainder} {}))", remainder_limit - 1);
        Constants { values, quotients: self.s.unknown("quotient", fact) }
    }

    /// Shoup's lemma: x·w/q and its estimate differ by less than one.
    fn estimate_is_close(&self, x: Term) -> bool {
        let (x, q) = (self.s.text(x), self.q);
        self.s.lemma(format!("(<= 0 (- (* {RADIX} (times {x} w)) (* {q} (times {x} quotient))) {})", RADIX * q - 1))
    }

    fn shoup(self, remainder_limit: u64) -> bool {
        let s = &self.s;
        let (x, w) = (s.below("x", RADIX), self.factor(remainder_limit));
        self.estimate_is_close(x) && {
            let product = shoup(s, x, w, s.splat(self.ring.q));
            s.proves(&[self.is_below(product, 2 * self.q), self.is_congruent(product, s.mul(x, w.values))])
        }
    }

    /// An operand below `limit` and one below q, and the lemma that bounds their product.
    fn operands(&self, names: [&str; 2], limit: u64) -> [Term; 2] {
        let (a, b) = (self.s.below(names[0], limit), self.s.below(names[1], self.q));
        assert!(self.s.lemma(self.is_below(self.s.mul(a, b), (limit - 1) * (self.q - 1) + 1)));
        [a, b]
    }

    /// Whether `out` is x/2³² in [0, q), as a `multiple` of q shows.
    fn is_over_radix(&self, out: Term, x: Term, multiple: Term) -> bool {
        let [out_text, x, multiple] = [out, x, multiple].map(|term| self.s.text(term));
        let gap = format!("(abs (- (+ {x} {multiple}) (* {RADIX} {out_text})))");
        self.s.proves(&[self.is_below(out, self.q), format!("(or (= {gap} 0) (= {gap} {}))", RADIX * self.q)])
    }

    fn montgomery(self, products: usize) -> bool {
        let (s, ring, mut out) = (&self.s, self.ring, [0]);
        let x = if products == 1 {
            let [a, b] = self.operands(["a", "b"], RADIX);
            pointwise::multiply(s, ring, &[a], &[b], &mut out);
            s.mul_wide(a, b)
        } else {
            let ([a, b], [c, d]) = (self.operands(["a", "b"], self.q), self.operands(["c", "d"], self.q));
            pointwise::multiply_two(s, ring, [&[a], &[c]], [&[b], &[d]], &mut out);
            s.add_wide(s.mul_wide(a, b), s.mul_wide(c, d))
        };
        self.is_over_radix(out[0], x, s.mul_twice(x, ring.q_inverse.wrapping_neg(), ring.q))
    }

    /// A layer leaves its values below the `limit` that it found them under, and the last step takes them to [0, q).
    fn butterfly<const FORWARD: bool, const ROOMY: bool>(self, limit: u64) -> bool {
        let (s, m) = (&self.s, self.ring.q * if ROOMY { 2 } else { 1 });
        let (x, y, w) = (s.below("x", limit), s.below("y", limit), self.factor(self.q));
        let multiplied = if FORWARD { y } else { s.sub(s.add(x, s.splat(m)), y) };
        let product = s.mul(multiplied, w.values);
        let expected = if FORWARD { (s.add(x, product), s.sub(x, product)) } else { (s.add(x, y), product) };
        self.estimate_is_close(multiplied) && {
            let transform = Transform::<_, FORWARD, ROOMY>::new(s, self.ring);
            let (out, last) = (transform.butterfly(x, y, w), transform.fully_reduced(x));
            [(out.0, expected.0, limit), (out.1, expected.1, limit), (last, x, self.q)]
                .iter()
                .all(|&(out, expected, limit)| s.proves(&[self.is_below(out, limit), self.is_congruent(out, expected)]))
        }
    }

    /// Plain integers cannot write formulas, so this repeats `portable/modular.rs`. Its Shoup's product
    /// is the same as the vectors', and its butterflies reduce each sum at once.
    fn portable_montgomery(self) -> bool {
        let (s, ring) = (&self.s, self.ring);
        let (x, q) = (s.below("x", RADIX * self.q), s.splat(ring.q));
        let multiple = s.mul_twice(x, ring.q_inverse, ring.q);
        let difference = s.sub(s.sub(s.add(s.high_halves(x), q), s.high_halves(multiple)), q);
        let correction = s.term(format!("(ite (< {} {}) 0 {})", s.exactly(difference), RADIX / 2, ring.q));
        self.is_over_radix(s.add(difference, correction), x, s.sub(s.splat(0), multiple))
    }
}

/// Forward and back, with the limits that `ntt.rs` states, moved by `shift`.
fn butterflies(ring: &'static Ring, shift: i64) -> [bool; 2] {
    let (proof, limit) = (|| Proof::new(ring), |multiple: u32| u64::from(multiple * ring.q).strict_add_signed(shift));
    match is_roomy(ring) {
        true => [proof().butterfly::<true, true>(limit(4)), proof().butterfly::<false, true>(limit(2))],
        false => [proof().butterfly::<true, false>(limit(2)), proof().butterfly::<false, false>(limit(1))],
    }
}

#[test]
#[ignore = "needs Z3; .ci/run runs it"]
fn products_and_butterflies_are_right_for_all_operands() {
    for ring in ring::ALL {
        let proof = || Proof::new(ring);
        assert!(proof().shoup(ring.q.into()), "q = {}", ring.q);
        assert!(proof().montgomery(1) && proof().montgomery(2) && proof().portable_montgomery(), "q = {}", ring.q);
        assert_eq!(butterflies(ring, 0), [true; 2], "q = {}", ring.q);
    }
}

#[test]
#[ignore = "needs Z3; .ci/run runs it"]
fn planted_limit_quotient_and_inverse_are_refuted() {
    for ring in [&ring::QTESLA_P_III, &ring::QTESLA_P_III_2019] {
        assert_eq!([butterflies(ring, 1), butterflies(ring, -1)], [[false; 2]; 2]);
        // A quotient that is one too small leaves q more.
        assert!(!Proof::new(ring).shoup(2 * u64::from(ring.q)));
        let wrong = Box::leak(Box::new(Ring { q_inverse: ring.q_inverse + 1, ..*ring }));
        assert!(!Proof::new(wrong).montgomery(1));
    }
}
