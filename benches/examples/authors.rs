//! Times one set of the qTESLA authors' library through NIST's interface. `scripts/compare-authors` links
//! it with that library. It prints microseconds for key generation, signing and verification.

use std::time::Instant;

unsafe extern "C" {
    fn crypto_sign_keypair(public: *mut u8, secret: *mut u8) -> i32;
    fn crypto_sign(out: *mut u8, out_len: *mut u64, message: *const u8, len: u64, secret: *const u8) -> i32;
    fn crypto_sign_open(out: *mut u8, out_len: *mut u64, signed: *const u8, len: u64, public: *const u8) -> i32;
}

const KEYS: usize = 60;
const MESSAGES: usize = 300;
const MESSAGE_BYTES: usize = 59;

/// Room for any key or signed message of either set.
#[repr(align(64))]
struct Buffer([u8; 1 << 16]);

fn microseconds(call: impl FnOnce() -> i32) -> f64 {
    let start = Instant::now();
    assert_eq!(call(), 0, "the authors' code reported a failure");
    start.elapsed().as_secs_f64() * 1e6
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn main() {
    let mut buffers = [(); 4].map(|()| Box::new(Buffer([0; _])));
    let [public, secret, signed, opened] = buffers.each_mut().map(|buffer| buffer.0.as_mut_ptr());
    let (mut keygen, mut sign, mut verify) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..KEYS {
        // SAFETY: both buffers have room for a key.
        keygen.push(microseconds(|| unsafe { crypto_sign_keypair(public, secret) }));
    }
    // Their signing draws its own randomness, so one message is enough.
    let (message, mut signed_len, mut opened_len) = ([0; MESSAGE_BYTES], 0, 0);
    for _ in 0..MESSAGES {
        // SAFETY: `secret` holds a key, and `signed` has room for the message with its signature.
        sign.push(microseconds(|| unsafe {
            crypto_sign(signed, &mut signed_len, message.as_ptr(), MESSAGE_BYTES as u64, secret)
        }));
        // SAFETY: `public` holds a key, `signed` holds `signed_len` bytes, and `opened` has room for them.
        verify.push(microseconds(|| unsafe { crypto_sign_open(opened, &mut opened_len, signed, signed_len, public) }));
    }
    println!("{} {} {}", median(keygen), sign.iter().sum::<f64>() / MESSAGES as f64, median(verify));
}
