//! The operations that are timed. Each iteration has a new seed or a new 59-byte message.

use std::rc::Rc;

use qtesla::{Algorithm, Randomness, Result, SigningKey, kex};

use super::counter::time;

/// An operation's name, and a function that times its iteration number `i`.
pub type Operation = (&'static str, Box<dyn Fn(u32) -> Result<u64>>);

fn numbered<const N: usize>(i: u32) -> [u8; N] {
    let mut bytes = [0; N];
    bytes[..4].copy_from_slice(&i.to_le_bytes());
    bytes
}

/// The time of `work`, unless it fails.
fn cost<T>(work: impl FnOnce() -> Result<T>) -> Result<u64> {
    let (elapsed, result) = time(work);
    result.map(|_| elapsed)
}

pub fn of_signatures(algorithm: Algorithm) -> Result<Vec<Operation>> {
    let key = SigningKey::generate(algorithm)?;
    let keys = Rc::new((key.prepare(), key.verifying_key().prepare(), key));
    let operation = |name, is_signing: bool, is_prepared: bool| -> Operation {
        let keys = Rc::clone(&keys);
        let iteration = move |i| {
            let ((signer, verifier, key), message) = (&*keys, numbered::<59>(i));
            let sign = || {
                if is_prepared || !is_signing { signer.sign(&message, Randomness::Fresh) } else { key.sign(&message) }
            };
            if is_signing {
                return cost(sign);
            }
            let signature = sign()?;
            cost(|| {
                if is_prepared {
                    verifier.verify(&message, &signature)
                } else {
                    key.verifying_key().verify(&message, &signature)
                }
            })
        };
        (name, Box::new(iteration))
    };
    Ok(vec![
        ("keygen", Box::new(move |i| Ok(time(|| SigningKey::from_seed(algorithm, &numbered(i))).0))),
        operation("sign", true, false),
        operation("verify", false, false),
        operation("sign-prepared", true, true),
        operation("verify-prepared", false, true),
    ])
}

pub fn of_exchange(algorithm: kex::Algorithm) -> Vec<Operation> {
    let accept = move |_| {
        let (_, offer) = kex::offer(algorithm)?;
        cost(|| kex::accept(algorithm, &offer))
    };
    let finish = move |_| {
        let (secret, offer) = kex::offer(algorithm)?;
        let (_, answer) = kex::accept(algorithm, &offer)?;
        cost(|| secret.finish(&answer))
    };
    vec![
        ("offer", Box::new(move |_| cost(|| kex::offer(algorithm)))),
        ("accept", Box::new(accept)),
        ("finish", Box::new(finish)),
    ]
}
