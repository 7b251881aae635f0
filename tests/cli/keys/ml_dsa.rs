//! ML-DSA, beside qTESLA and against the files of another implementation.

use crate::sandbox::{Sandbox, capped};

/// With `public.der`, `seed.der`, `seed.pem`, `message` and `message.sig` from Python's `cryptography`.
fn from_cryptography(set: &str) -> Sandbox {
    let s = Sandbox::empty();
    s.ok(&format!("cp $ROOT/tests/vectors/{set}/* ."));
    s
}

fn der(tag: u8, content: &[u8]) -> Vec<u8> {
    let [high, low] = (content.len() as u16).to_be_bytes();
    let length = if content.len() < 128 { vec![low] } else { vec![0x82, high, low] };
    [&[tag], &length[..], content].concat()
}

/// `seed.der` with another form of the key in the place of its seed.
fn write_form(s: &Sandbox, name: &str, form: &[u8]) {
    let original = std::fs::read(s.path("seed.der")).unwrap();
    s.write(name, der(0x30, &[&original[2..18], &der(4, form)].concat()));
}

#[test]
fn keys_and_raw_signatures_of_another_implementation_are_read_and_written() {
    for set in ["ML-DSA-65", "ML-DSA-87"] {
        let s = from_cryptography(set);
        s.ok("qtesla import --format der -o public public.der; qtesla verify --raw -p public.pub message");
        s.ok("for file in seed.der seed.pem; do qtesla import --format der -o k $file; done; cmp k.pub public.pub");
        s.ok("qtesla export --format der k.pub | cmp - public.der; qtesla export -o - --format der k.key | cmp - seed.der");
        s.ok("qtesla export -o - k.key | cmp - <(tail -c 32 seed.der)");
        // The other implementation has verified this one.
        s.ok("qtesla sign --raw --deterministic -k k.key -o - message | cmp - ours.sig");
    }
}

#[test]
fn seed_is_read_with_its_expanded_key_and_never_without_the_seed() {
    let s = from_cryptography("ML-DSA-65");
    let seed = *std::fs::read(s.path("seed.der")).unwrap().last_chunk::<32>().unwrap();
    let expanded = libcrux_ml_dsa::ml_dsa_65::generate_key_pair(seed).signing_key.as_slice().to_vec();
    let both = |seed: &[u8]| der(0x30, &[der(4, seed), der(4, &expanded)].concat());
    write_form(&s, "both", &both(&seed));
    s.ok("qtesla import --format der -o k both; qtesla export -o - --format der k.key | cmp - seed.der");
    for (form, cause) in [
        (der(4, &expanded), "only the expanded key"),
        (both(&[0; 32]), "does not match the seed"),
        (both(&seed[1..]), "has 32 bytes, but this one has 31"),
        (der(0x80, &seed[1..]), "RFC 9881"),
    ] {
        write_form(&s, "bad", &form);
        s.refuses("qtesla import --format der -o new bad", 3, cause);
    }
    s.refuses("qtesla import --format der -o new <(head -c 999 public.der)", 3, "RFC 9881");
    let mut other_scheme = std::fs::read(s.path("seed.der")).unwrap();
    other_scheme[17] = 20;
    s.write("bad", other_scheme);
    s.refuses("qtesla import --format der -o new bad", 3, "not qTESLA or ML-DSA");
}

#[test]
fn malformed_raw_signature_is_refused() {
    let s = from_cryptography("ML-DSA-65");
    s.ok("qtesla import --format der -o k public.der");
    let good = std::fs::read(s.path("message.sig")).unwrap();
    let flipped = |at: usize| Vec::from_iter(good.iter().enumerate().map(|(i, byte)| byte ^ u8::from(i == at)));
    for bad in [flipped(0), flipped(1000), flipped(good.len() - 1), vec![0xff; good.len()], vec![0; good.len()]] {
        s.write("message.sig", bad);
        s.refuses("qtesla verify --raw -p k.pub message", 1, "does not match");
    }
    s.write("message.sig", &good[1..]);
    s.refuses("qtesla verify --raw -p k.pub message", 1, "3308 bytes");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn release_carries_both_signatures() {
    let s = Sandbox::with_folder();
    s.ok("export QTESLA_PASSPHRASE=x; qtesla keygen -a ml-dsa-65 --hybrid --encrypt -o m; qtesla sign -k m.key --append dist")
        .never_shows("warning");
    let verified = s.ok("qtesla verify --json -p k.pub -p m.pub --threshold 2 dist").json();
    let standard = verified[0]["signatures"].as_array().unwrap().iter().find(|it| it["status"] == "standard").unwrap();
    assert_eq!(standard["algorithm"], "ML-DSA-65+Ed25519");
    s.ok("QTESLA_PASSPHRASE=x qtesla sign -k m.key --replace a");
    for from_the_end in [1, 65, 3000] {
        s.edit_body("a.qsig", "bad.qsig", |body| *body.iter_mut().nth_back(from_the_end - 1).unwrap() ^= 1);
        s.refuses("qtesla verify -p m.pub -s bad.qsig a", 1, "does not match");
    }
}

#[test]
#[ignore = "needs 256 MiB; .ci/run runs it"]
fn raw_message_may_have_256_mib() {
    let s = Sandbox::empty();
    s.ok("qtesla keygen -a ML-DSA-65 -o k; printf 'qtesla file signature\\0' > reserved; head -c 268435456 /dev/zero > big");
    s.refuses("qtesla sign --raw -k k.key reserved", 3, "may not start");
    s.ok(&capped(300, 60, "qtesla sign --raw -k k.key big; qtesla verify --raw -p k.pub big; echo >> big"));
    for command in [
        "sign -k k.key big",
        "verify -p k.pub big",
        "sign -k k.key -o - /dev/zero",
        "verify -p k.pub -s big.sig /dev/zero",
    ] {
        for mebibytes in [32, 300] {
            s.refuses(&capped(mebibytes, 5, &format!("qtesla {command} --raw")), 3, "256 MiB");
        }
    }
}

#[test]
fn pem_and_der_are_imported_without_an_option() {
    let s = from_cryptography("ML-DSA-65");
    s.ok("for file in seed.pem seed.der public.der; do qtesla import -o k $file; done; qtesla import -a mldsa65 -o k seed.pem");
    s.ok("(echo -----BEGIN PUBLIC KEY-----; base64 < public.der; echo -----END PUBLIC KEY-----) > public.pem");
    s.refuses("qtesla verify -p public.pem message", 3, "convert it with qtesla import");
    s.ok("qtesla import -o k public.pem");
}

#[test]
fn seed_without_its_tag_is_read() {
    let s = from_cryptography("ML-DSA-65");
    let seed = *std::fs::read(s.path("seed.der")).unwrap().last_chunk::<32>().unwrap();
    for form in [der(4, &seed), seed.to_vec()] {
        write_form(&s, "early", &form);
        s.ok("qtesla import -o k early; qtesla export -o - --format der k.key | cmp - seed.der");
    }
}

#[test]
fn encrypted_or_damaged_key_is_named_in_our_own_words() {
    let s = from_cryptography("ML-DSA-65");
    let pbes2 = der(0x30, &der(6, &[0x2a, 0x86, 0x48, 0x86, 0xf7, 0x0d, 1, 5, 0x0d]));
    s.write("locked.der", der(0x30, &[pbes2, der(4, &[0x5a; 64])].concat()));
    s.ok("(echo -----BEGIN ENCRYPTED PRIVATE KEY-----; base64 < locked.der; echo -----END ENCRYPTED PRIVATE KEY-----) > locked.pem");
    for file in ["locked.der", "locked.pem", "--format der locked.pem"] {
        s.refuses(&format!("qtesla import -o k {file}"), 3, "encrypted PKCS#8").says("openssl pkey -in");
    }
    write_form(&s, "bad", &[0xab; 40]);
    s.refuses("qtesla import -o k bad", 3, "it is damaged").never_shows("ab").never_shows("ASN.1");
    s.refuses("qtesla import -o k <(head -c 40 seed.der)", 3, "truncated");
}
