//! From content to its digest, and the sharing of that work among threads.

mod digest;
mod digester;
mod progress;
mod reading;
pub(crate) mod schedule;
pub(super) mod workers;

pub use digest::FileDigest;
pub use digester::Digester;
pub(crate) use progress::Progress;
pub(super) use reading::{OnPiece, fill_at_least, for_each_piece, read_start, with_reader};
