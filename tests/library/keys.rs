use qtesla::files::FileSigner;
use qtesla::signature::{Keypair, SignatureEncoding, Signer, Verifier};
use qtesla::{Backend, Code, Engine, Error, MessageStream, Randomness, Signature, SigningKey, VerifyingKey, kex};

use crate::key;

#[test]
fn generic_code_signs_through_the_signature_traits() {
    fn round_trip<S: SignatureEncoding>(signer: &impl Signer<S>, verifier: &impl Verifier<S>) {
        let Ok(signature) = S::try_from(&signer.sign(b"message").to_vec()) else { panic!("it does not parse") };
        assert!(verifier.verify(b"message", &signature).is_ok() && verifier.verify(b"massage", &signature).is_err());
    }
    for key in ["I", "p-I+Ed25519", "TESLA#-I"].map(|set| key(set, 1)) {
        round_trip::<Signature>(&key, &Keypair::verifying_key(&key));
        round_trip::<Signature>(&key.prepare(), &key.verifying_key().prepare());
    }
}

#[test]
fn each_half_of_a_hybrid_and_the_length_are_checked() {
    let key = key("I+Ed25519", 1);
    let good = Vec::from(key.sign(b"").unwrap());
    let flipped = |at: usize| good.iter().enumerate().map(|(i, byte)| byte ^ u8::from(i == at)).collect();
    for bad in
        [flipped(0), flipped(1376), flipped(good.len() - 1), good[..1376].to_vec(), [&good[..], &[0]].concat(), vec![]]
    {
        assert_eq!(key.verifying_key().verify(b"", &bad.into()).unwrap_err().code(), Code::Changed);
    }
}

#[test]
fn reserved_message_is_refused_however_it_is_cut() {
    let key = key("I", 1);
    let (signer, verifier, signature) = (key.prepare(), key.verifying_key().prepare(), key.sign(b"").unwrap());
    for (message, is_reserved) in [
        (&b"qtesla file signature\0"[..], true),
        (b"qtesla file signature\0 and more", true),
        (b"qtesla file signature", false),
        (b"qtesla file signature\x01", false),
        (b" qtesla file signature\0", false),
    ] {
        let check = |error: Option<Error>| {
            assert_eq!(error.is_some_and(|error| error.to_string().contains("reserved")), is_reserved)
        };
        check(key.sign(message).err());
        check(key.verifying_key().verify(message, &signature).err());
        for piece in 1..=message.len() {
            let mut stream = MessageStream::new(key.algorithm()).unwrap();
            message.chunks(piece).for_each(|part| stream.update(part));
            check(signer.sign_stream(stream.clone(), Randomness::Fresh).err());
            check(verifier.verify_stream(stream, &signature).err());
        }
    }
}

#[test]
fn stream_suits_only_its_own_algorithm() {
    for set in ["TESLA-416", "TESLA#-I", "p-I+Ed25519"] {
        assert!(MessageStream::new(set.parse().unwrap()).is_err_and(|error| error.code() == Code::Malformed));
    }
    let stream = || MessageStream::new("I".parse().unwrap()).unwrap();
    assert!(
        key("p-I", 1)
            .prepare()
            .sign_stream(stream(), Randomness::Fresh)
            .is_err_and(|error| error.code() == Code::Malformed)
    );
    let verify = |signature| key("I", 1).verifying_key().prepare().verify_stream(stream(), &signature).is_ok();
    assert_eq!([b"".as_slice(), b"x"].map(|message| verify(key("I", 1).sign(message).unwrap())), [true, false]);
}

#[test]
fn packed_key_of_another_length_names_the_set_that_it_fits() {
    let (small, large) = (key("I", 1), "p-III".parse().unwrap());
    let public = VerifyingKey::from_bytes(large, small.verifying_key().as_bytes()).unwrap_err();
    let secret = SigningKey::from_bytes(large, &small.to_bytes().unwrap()).unwrap_err();
    assert!([public, secret].iter().all(|error| error.to_string().ends_with("which matches qTESLA-I")));
}

#[test]
fn debug_output_shows_no_secret() {
    let key = key("p-I+Ed25519", 0xab);

    let (secret, offer) = kex::offer(kex::Algorithm::NewHope).unwrap();
    let shared = kex::accept(kex::Algorithm::NewHope, &offer).unwrap().0;
    let shown =
        format!("{key:?} {:?} {:?}  {secret:?} {shared:?}", key.prepare(), FileSigner::new(&key, Randomness::Fresh));
    assert!(shown.len() < 600 && !shown.contains('[') && !shown.contains("abab"), "{shown}");
}

#[test]
fn key_prepared_on_one_back_end_works_on_another_and_on_many_threads() {
    let (key, engines) = (key("p-III", 1), || Backend::all().filter_map(Engine::new));
    let expected = key.prepare().sign(b"", Randomness::Deterministic).unwrap();
    for (preparing, using) in engines().flat_map(|preparing| engines().map(move |using| (preparing.clone(), using))) {
        let (signer, verifier) = preparing.run(|| (key.prepare(), key.verifying_key().prepare()));
        let shared = using.with_threads(3.try_into().unwrap());
        std::thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| {
                    assert_eq!(shared.run(|| signer.sign(b"", Randomness::Deterministic)).unwrap(), expected);
                    shared.run(|| verifier.verify(b"", &expected)).unwrap();
                });
            }
        });
    }
}

fn exchanges_agree(algorithm: kex::Algorithm, count: usize) {
    for _ in 0..count {
        let (secret, offer) = kex::offer(algorithm).unwrap();
        let (key, answer) = kex::accept(algorithm, &offer).unwrap();
        assert_eq!(secret.finish(&answer).unwrap().as_bytes(), key.as_bytes());
    }
}

#[test]
fn key_exchange_agrees_and_refuses_other_lengths() {
    for algorithm in kex::Algorithm::all() {
        exchanges_agree(algorithm, 200);
        for length in [0, algorithm.offer_len() - 1, algorithm.answer_len() + 1] {
            assert!(kex::accept(algorithm, &vec![0; length]).is_err_and(|error| error.code() == Code::Malformed));
            assert!(
                kex::offer(algorithm)
                    .unwrap()
                    .0
                    .finish(&vec![0; length])
                    .is_err_and(|error| error.code() == Code::Malformed)
            );
        }
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn hundred_thousand_newhope_exchanges_agree() {
    exchanges_agree(kex::Algorithm::NewHope, 100_000);
}

#[test]
fn raw_key_and_signature_of_the_research_set_verify_as_those_of_p_iii() {
    let key = SigningKey::from_seed("p-III-929".parse().unwrap(), &[1; 32]);
    let as_p_iii = VerifyingKey::from_bytes("p-III".parse().unwrap(), key.verifying_key().as_bytes()).unwrap();
    as_p_iii.verify(b"message", &key.sign(b"message").unwrap()).unwrap();
}
