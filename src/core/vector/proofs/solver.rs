//! A back end of one lane that writes formulas, and asks Z3 about them.
//!
//! A lane is a term for an integer that it equals modulo 2³², or 2⁶⁴ if it is wide. So sums and
//! products need no remainder, on which Z3 would stall. A product of two unknowns is opaque to it,
//! but for the lemmas that it has proved first.

use std::cell::RefCell;

use assert_cmd::Command;

use crate::core::vector::{Simd, WideSimd};

pub(super) const RADIX: u64 = 1 << 32;

/// The number of a term.
pub(super) type Term = u32;

#[derive(Default)]
pub(super) struct Solver {
    terms: RefCell<Vec<String>>,
    /// Declarations and assumptions.
    given: RefCell<Vec<String>>,
    /// What must hold for the terms to stand for their lanes. Each claim is proved together with these.
    conditions: RefCell<Vec<String>>,
}

impl Solver {
    pub(super) fn term(&self, text: String) -> Term {
        let mut terms = self.terms.borrow_mut();
        let known = terms.iter().position(|term| *term == text);
        known.unwrap_or_else(|| {
            terms.push(text);
            terms.len() - 1
        }) as Term
    }

    pub(super) fn text(&self, term: Term) -> String {
        self.terms.borrow()[term as usize].clone()
    }

    /// An unknown, of which only `fact` is known.
    pub(super) fn unknown(&self, name: &str, fact: String) -> Term {
        let declaration = format!("(declare-const {name} Number) (assert {fact})");
        if !self.given.borrow().contains(&declaration) {
            self.given.borrow_mut().push(declaration);
        }
        self.term(name.into())
    }

    pub(super) fn below(&self, name: &str, limit: u64) -> Term {
        self.unknown(name, format!("(<= 0 {name} {})", limit - 1))
    }

    /// The lane itself, in [0, 2³²).
    pub(super) fn exactly(&self, term: Term) -> String {
        let x = self.text(term);
        self.conditions.borrow_mut().push(format!("(<= (- {RADIX}) {x} {})", RADIX - 1));
        format!("(ite (< {x} 0) (+ {x} {RADIX}) {x})")
    }

    /// Proves a fact about products for all real numbers, which is decidable, and then assumes it.
    pub(super) fn lemma(&self, fact: String) -> bool {
        let prelude = "(define-sort Number () Real) (define-fun times ((a Real) (b Real)) Real (* a b))";
        let holds = self.ask(prelude, &fact);
        self.given.borrow_mut().push(format!("(assert {fact})"));
        holds
    }

    /// Whether all `claims` hold for all values of the unknowns.
    pub(super) fn proves(&self, claims: &[String]) -> bool {
        let all = format!("(and {} {})", self.conditions.borrow().join(" "), claims.join(" "));
        self.ask("(define-sort Number () Int) (declare-fun times (Int Int) Int)", &all)
    }

    /// It panics unless Z3 has a proof or a counterexample.
    fn ask(&self, prelude: &str, claim: &str) -> bool {
        let problem = format!("{prelude}\n{}\n(assert (not {claim}))\n(check-sat)", self.given.borrow().join("\n"));
        let output = Command::new("z3").args(["-in", "-T:60"]).write_stdin(&*problem).output().expect("it needs z3");
        match String::from_utf8_lossy(&output.stdout).trim() {
            "unsat" => true,
            "sat" => false,
            other => panic!("Z3 says {other} to {problem}"),
        }
    }

    fn product(&self, a: String, b: String) -> Term {
        let is_linear = a.parse::<u64>().is_ok() || b.parse::<u64>().is_ok();
        self.term(format!("({} {a} {b})", if is_linear { "*" } else { "times" }))
    }
}

macro_rules! not_modelled {
    ($(fn $name:ident $(<$(const $constant:ident: i32),+>)? ($($type:ty),*) -> $result:ty;)*) => {$(
        fn $name $(<$(const $constant: i32),+>)? (self, $(_: $type),*) -> $result {
            unreachable!("modular arithmetic does not use {}", stringify!($name))
        }
    )*};
}

impl Simd for &Solver {
    const LANES: usize = 1;
    type Vector = Term;
    type Bytes = [u8; 4];

    fn splat(self, x: u32) -> Term {
        self.term(x.to_string())
    }

    fn add(self, a: Term, b: Term) -> Term {
        self.term(format!("(+ {} {})", self.text(a), self.text(b)))
    }

    fn sub(self, a: Term, b: Term) -> Term {
        self.term(format!("(- {} {})", self.text(a), self.text(b)))
    }

    fn mul(self, a: Term, b: Term) -> Term {
        self.product(self.text(a), self.text(b))
    }

    fn min(self, a: Term, b: Term) -> Term {
        self.term(format!("(let ((a {}) (b {})) (ite (< a b) a b))", self.exactly(a), self.exactly(b)))
    }

    not_modelled! {
        fn and(Term, Term) -> Term;
        fn or(Term, Term) -> Term;
        fn xor(Term, Term) -> Term;
        fn max(Term, Term) -> Term;
        fn abs(Term) -> Term;
        fn shift_left(Term, Term) -> Term;
        fn shift_right(Term, Term) -> Term;
        fn shift_right_signed(Term, Term) -> Term;
        fn rotate<const LEFT: i32, const RIGHT: i32>(Term) -> Term;
        fn less(Term, Term) -> Term;
        fn equal(Term, Term) -> Term;
        fn select(Term, Term, Term) -> Term;
        fn signs(Term) -> u32;
        fn lookup(Term, Term) -> Term;
        fn shuffle_bytes(Term, Term) -> Term;
        fn add_halves(Term, Term) -> Term;
        fn widen(&[i16]) -> Term;
        fn narrow(&[Term]) -> [u8; 32];
    }
}

impl WideSimd for &Solver {
    type Wide = Term;

    fn mul_wide(self, a: Term, b: Term) -> Term {
        self.product(self.exactly(a), self.exactly(b))
    }

    fn mul_twice(self, a: Term, first: u32, second: u32) -> Term {
        let product = self.mul(a, self.splat(first));
        let high = self.text(self.high_halves(product));
        self.term(format!("(* (- {} (* {RADIX} {high})) {second})", self.text(product)))
    }

    fn add_wide(self, a: Term, b: Term) -> Term {
        self.add(a, b)
    }

    fn high_halves(self, a: Term) -> Term {
        let high = format!("high{a}");
        self.unknown(&high, format!("(<= 0 (- {} (* {RADIX} {high})) {})", self.text(a), RADIX - 1))
    }

    not_modelled! {
        fn mul_wide_signed(Term, Term) -> Term;
        fn in_lane_order(Term) -> Term;
        fn transpose_rows([Term; 8]) -> [Term; 8];
    }
}
