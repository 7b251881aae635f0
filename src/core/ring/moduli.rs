//! Every ring in use, by degree n, modulus q and primitive 2n-th root of unity ψ.

use super::{Ring, Tables};

macro_rules! ring {
    (n = $n:literal, q = $q:literal, psi = $psi:literal) => {{
        static TABLES: Tables<$n> = Tables::new($q, $psi);
        Ring::new(&TABLES)
    }};
}

pub(crate) static QTESLA_I: Ring = ring!(n = 512, q = 4_205_569, psi = 3_768_668);
pub(crate) static QTESLA_III_SPEED: Ring = ring!(n = 1024, q = 8_404_993, psi = 5_216_957);
pub(crate) static QTESLA_III_SIZE: Ring = ring!(n = 1024, q = 4_206_593, psi = 207_446);
pub(crate) static QTESLA_P_I_2019: Ring = ring!(n = 1024, q = 485_978_113, psi = 250_428_822);
pub(crate) static QTESLA_P_III_2019: Ring = ring!(n = 2048, q = 1_129_725_953, psi = 376_892_449);
pub(crate) static QTESLA_P_I: Ring = ring!(n = 1024, q = 343_576_577, psi = 249_751_876);
pub(crate) static QTESLA_P_III: Ring = ring!(n = 2048, q = 856_145_921, psi = 89_095_543);
pub(crate) static TESLA_SHARP_I: Ring = ring!(n = 512, q = 67_043_329, psi = 129_855);
pub(crate) static TESLA_SHARP_II: Ring = ring!(n = 1024, q = 268_369_921, psi = 326_097);
pub(crate) static NEWHOPE: Ring = ring!(n = 1024, q = 12_289, psi = 7);
pub(crate) static JARJAR: Ring = ring!(n = 512, q = 12_289, psi = 49);

#[cfg(test)]
pub(crate) static ALL: [&Ring; 11] = [
    &QTESLA_I,
    &QTESLA_III_SPEED,
    &QTESLA_III_SIZE,
    &QTESLA_P_I_2019,
    &QTESLA_P_III_2019,
    &QTESLA_P_I,
    &QTESLA_P_III,
    &TESLA_SHARP_I,
    &TESLA_SHARP_II,
    &NEWHOPE,
    &JARJAR,
];
