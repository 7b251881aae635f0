//! Keys: the public one is T = AS + E, and the secret one s, S and E. Matrices are stored column
//! by column.

use super::matrix::{Sums, expand_a};
use super::params::{HASH_BYTES, Params, SECRET_WIDTH, T_WIDTH};
use crate::core::backend::{Kernels, MOST_LANES};
use crate::core::engine::Engine;
use crate::core::sampling::wide_gaussian::Sampler;
use crate::core::scheme::{Expansion, KeyFlaw, OUT_OF_RANGE, PackedKeys, TOO_LARGE};
use crate::core::values::widen;
use crate::core::xof::{self, Strength};
use crate::secret::{Buffer, Flaws, declassify_bytes};

/// S and E, by columns.
struct Secrets {
    s: Buffer<i16>,
    e: Buffer<i16>,
}

impl Secrets {
    fn unpack(p: &Params, kernels: Kernels, secret: &[u8]) -> Self {
        let (s, e) = packed_s_and_e(p, secret);
        Self {
            s: kernels.unpacked_small(s, SECRET_WIDTH, p.n * p.n),
            e: kernels.unpacked_small(e, SECRET_WIDTH, p.m * p.n),
        }
    }
}

pub(super) fn packed_s_and_e<'a>(p: &Params, secret: &'a [u8]) -> (&'a [u8], &'a [u8]) {
    secret[HASH_BYTES..].split_at(SECRET_WIDTH.bytes(p.n * p.n))
}

/// The first `height` rows of S or of E, as `tag` says.
pub(super) fn draw_rows(p: &Params, engine: &Engine, seed: &[u8; 32], tag: u8, height: usize) -> Buffer<i16> {
    let kernels = engine.kernels;
    let sampler = Sampler { kernels, distribution: p.gaussian, name: p.about.name, seed };
    let check = |row: &[i16]| if tag == b'E' { check_row(p, kernels, row) } else { Flaws::default() };
    let mut rows = Buffer::new(height * p.n);
    engine.for_each(rows.chunks_mut(MOST_LANES * p.n).enumerate(), |(group, rows)| {
        let streams = (MOST_LANES * group..).map(|i| (tag, i));
        sampler.fill(streams.zip(rows.chunks_mut(p.n)), check);
    });
    rows
}

pub(super) fn generate(p: &Params, engine: &Engine, seed: &[u8; 32]) -> PackedKeys {
    let kernels = engine.kernels;
    let draw = |tag: u8, height: usize| transpose(&draw_rows(p, engine, seed, tag, height), height, p.n);
    let secrets = Secrets { s: draw(b'S', p.n), e: draw(b'E', p.m) };

    let mut secret = Buffer::new(p.packed_sizes().secret_key);
    let (s, matrices) = secret.split_at_mut(HASH_BYTES);
    xof::shake(kernels, Strength::Bits256, &[p.about.name.as_bytes(), seed, b"K"], s);
    let rest = kernels.pack_into(&widen(&secrets.s), SECRET_WIDTH, matrices);
    kernels.pack(&widen(&secrets.e), SECRET_WIDTH, rest);
    PackedKeys { public: public_key(p, engine, &secrets), secret, expansion: Expansion::default() }
}

pub(super) fn public_key_of(p: &Params, engine: &Engine, secret: &[u8]) -> Result<Vec<u8>, KeyFlaw> {
    let kernels = engine.kernels;
    let secrets = Secrets::unpack(p, kernels, secret);
    let mut flaws = kernels.exceeds(&widen(&secrets.s), p.gaussian.largest);
    for row in transpose(&secrets.e, p.n, p.m).chunks(p.n) {
        flaws |= check_row(p, kernels, row);
    }
    // The caller is told whether the key is valid.
    flaws.declassify_none().then(|| public_key(p, engine, &secrets)).ok_or(TOO_LARGE)
}

pub(super) fn check_public_key(p: &Params, kernels: Kernels, public: &[u8]) -> Result<(), KeyFlaw> {
    let flaws = kernels.exceeds(&unpack_public(p, kernels, public), p.q as u32 / 2);
    flaws.are_none().then_some(()).ok_or(OUT_OF_RANGE)
}

pub(super) fn unpack_public(p: &Params, kernels: Kernels, public: &[u8]) -> Buffer<i32> {
    kernels.unpacked(public, T_WIDTH, p.m * p.n)
}

/// The paper's checkE, on absolute values.
fn check_row(p: &Params, kernels: Kernels, row: &[i16]) -> Flaws {
    kernels.largest_exceed(row, p.weight, p.l)
}

fn public_key(p: &Params, engine: &Engine, secrets: &Secrets) -> Vec<u8> {
    let kernels = engine.kernels;
    let a = expand_a(p, kernels);
    let mut public = vec![0; p.packed_sizes().public_key];
    engine.for_each(public.chunks_mut(T_WIDTH.bytes(p.m)).enumerate(), |(i, packed)| {
        let mut t = Buffer::new(p.m);
        Sums::of(p, kernels, &a, &widen(&secrets.s[i * p.n..][..p.n])).reduce(p, &mut t);
        kernels.add_small(&mut t, &secrets.e[i * p.m..][..p.m], p.q);
        // This is a column of the public key.
        declassify_bytes(bytemuck::cast_slice(&t));
        t.iter_mut().for_each(|entry| *entry -= if *entry > p.q / 2 { p.q } else { 0 });
        kernels.pack(&t, T_WIDTH, packed);
    });
    public
}

/// Turns `count` runs of `length` entries into `length` runs of `count`.
fn transpose(entries: &[i16], count: usize, length: usize) -> Buffer<i16> {
    let mut out = Buffer::new(entries.len());
    for (j, run) in out.chunks_mut(count).enumerate() {
        run.iter_mut().enumerate().for_each(|(i, entry)| *entry = entries[i * length + j]);
    }
    out
}
