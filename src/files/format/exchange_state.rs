//! The file that holds a key exchange's secret between its first and last step.

use zeroize::Zeroizing;

use super::block::{armor_of, only_block_of, read_header, read_secret};
use crate::core::newhope::params::SEED_BYTES;
use crate::encoding::fields::{Reader, header, put_field};
use crate::{Kind, Result, kex};

impl kex::Secret {
    /// Converts the secret to text, so that another process can finish the exchange. You must make sure
    /// that the text is used only once.
    pub fn into_armor(self) -> Zeroizing<String> {
        let mut body = Zeroizing::new(header(self.algorithm(), 4 + SEED_BYTES));
        put_field(&mut body, &self.noise_seed);
        Zeroizing::new(armor_of(Kind::ExchangeState, &body))
    }

    /// Reads what [`into_armor`](Self::into_armor) wrote.
    pub fn from_armor(text: impl AsRef<[u8]>) -> Result<Self> {
        let document = read_secret(text.as_ref())?;
        let body = document.decode(&only_block_of(Kind::ExchangeState, &document)?)?;
        let mut reader = Reader::new(&body);
        let named = |name: &[u8]| kex::Algorithm::all().find(|set| set.params().about.name.as_bytes() == name);
        let algorithm = read_header(&mut reader, named)?;
        let seed = reader.last_field("secret", SEED_BYTES)?;
        Ok(Self::from_seed(algorithm, seed.first_chunk().expect("its length was checked")))
    }
}
