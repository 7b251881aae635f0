//! Making, converting and unlocking keys.

mod import_export;
mod keygen;
mod ml_dsa;
mod passphrases;
mod passwd;
mod sources;
