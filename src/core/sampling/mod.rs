//! Samplers that more than one scheme uses, and the tables behind them.

pub(crate) mod cdt;
pub(crate) mod chacha;
pub(crate) mod wide_gaussian;

#[cfg(test)]
mod tests;
