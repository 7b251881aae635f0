//! The facts about one set, as JSON names them.

use crate::Algorithm;
use crate::sets::ParameterSet;
use serde::{Serialize, Serializer};
use serde_json::Number;

use super::core_svp;

#[derive(Serialize)]
pub struct Record {
    pub algorithm: String,
    pub status: String,
    /// A key exchange has none of these three, and a hybrid has no packed secret key.
    pub public_key_bytes: Option<usize>,
    pub secret_key_bytes: Option<usize>,
    pub signature_bytes: Option<usize>,
    /// Only a key exchange has these two.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offer_bytes: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer_bytes: Option<usize>,
    /// The authors' claim for the scheme.
    pub security: &'static str,
    pub nist_category: Option<u8>,
    /// The authors' estimate for the lattice problem.
    pub lattice_hardness: Option<&'static str>,
    pub core_svp_block_size: usize,
    pub core_svp_classical: u32,
    pub core_svp_quantum: u32,
    #[serde(serialize_with = "as_object")]
    pub parameters: Vec<(&'static str, f64)>,
    #[serde(skip)]
    pub caution: Option<&'static str>,
    #[serde(skip)]
    pub provider: Option<&'static str>,
}

impl Record {
    pub fn of(set: ParameterSet) -> Self {
        let signing = set.for_signing();
        let exchange = if let ParameterSet::Exchange(set) = set { Some(set) } else { None };
        let about = set.about();
        let estimate = core_svp::estimate(set.key_recovery());
        Self {
            algorithm: set.name(),
            status: about.status.to_string(),
            public_key_bytes: signing.map(Algorithm::public_key_len),
            secret_key_bytes: signing.and_then(Algorithm::secret_key_len),
            signature_bytes: signing.map(Algorithm::signature_len),
            offer_bytes: exchange.map(|set| set.offer_len()),
            answer_bytes: exchange.map(|set| set.answer_len()),
            security: about.claim.text,
            nist_category: about.claim.nist_category,
            lattice_hardness: about.lattice_hardness,
            core_svp_block_size: estimate.block_size,
            core_svp_classical: estimate.classical_bits,
            core_svp_quantum: estimate.quantum_bits,
            parameters: set.parameters(),
            caution: about.caution,
            provider: about.provider,
        }
    }
}

fn as_object<S: Serializer>(parameters: &[(&str, f64)], serializer: S) -> Result<S::Ok, S::Error> {
    let number =
        |value: f64| if value.fract() == 0.0 { Some(Number::from(value as u64)) } else { Number::from_f64(value) };
    serializer.collect_map(parameters.iter().map(|&(name, value)| (name, number(value))))
}
