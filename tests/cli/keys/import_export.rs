//! Keys to and from other software.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::sandbox::{Sandbox, saved_forms, vectors};

/// With Bouncy Castle's `spki`, `pkcs8`, `message` and `message.sig` for this set.
fn from_bouncy_castle(set: &str) -> Sandbox {
    let (s, sample) = (Sandbox::empty(), &vectors("bouncy-castle.json")[set]);
    let text = |name: &str| sample[name].as_str().unwrap();
    for (name, label) in [("spki", "PUBLIC"), ("pkcs8", "PRIVATE")] {
        s.write(name, STANDARD.decode(text(name)).unwrap());
        s.write(
            &format!("{name}.pem"),
            format!("-----BEGIN {label} KEY-----\n{}\n-----END {label} KEY-----\n", text(name)),
        );
    }
    s.write("message", hex::decode(text("message")).unwrap());
    s.write("message.sig", hex::decode(text("signature")).unwrap());
    s
}

#[test]
fn bouncy_castles_keys_and_signatures_are_read_and_written_byte_for_byte() {
    for set in ["qTESLA-p-I", "qTESLA-p-III"] {
        let s = from_bouncy_castle(set);
        s.ok("qtesla import --format der -o public spki; test ! -e public.key; qtesla verify --raw -p public.pub message");
        s.ok("qtesla import --format der -o secret pkcs8; cmp secret.pub public.pub");
        s.ok("qtesla export --format der public.pub | cmp - spki; qtesla export -o - --format der secret.key | cmp - pkcs8");
        for (file, name) in [("spki.pem", "public"), ("pkcs8.pem", "secret")] {
            for form in saved_forms(&s.read(file)) {
                s.write("saved", form);
                s.ok(&format!("qtesla import --format der -o {name} saved"));
            }
        }
    }
}

#[test]
fn bad_der_names_its_fault() {
    let s = from_bouncy_castle("qTESLA-p-I");
    let import = "qtesla import --format der -o new";
    s.refuses(&format!("{import} <(cat spki; echo)"), 3, "trailing");
    s.refuses(&format!("{import} <(head -c 999 pkcs8)"), 3, "Bouncy Castle");
    s.refuses(&format!("{import} message"), 3, "neither");
    s.refuses(&format!("{import} -a p-III spki"), 3, "is for qTESLA-p-I,");
    let mut other = std::fs::read(s.path("spki")).unwrap();
    other[18] = 99;
    s.write("other", other);
    s.refuses(&format!("{import} other"), 3, "22554.2.4.99");
}

#[test]
fn hexadecimal_reads_the_same_however_it_was_saved() {
    let s = Sandbox::new();
    let digits = s.ok("qtesla export --format hex k.pub | tr a-f A-F | fold -w 60 | sed 's/^/  /'").stdout;
    for form in saved_forms(&digits) {
        s.write("saved", form);
        s.ok("qtesla import --format hex -o copy saved; cmp copy.pub k.pub");
    }
    s.refuses("qtesla import --format hex -o new a", 3, "hexadecimal");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn imported_secret_key_may_get_a_passphrase() {
    let s = Sandbox::new();
    s.ok("qtesla export -o - k.key | QTESLA_PASSPHRASE=x qtesla import --encrypt -o e -");
    s.refuses("qtesla export -o - e.key", 3, "QTESLA_PASSPHRASE");
    s.ok("QTESLA_PASSPHRASE=x qtesla sign -k e.key a; qtesla verify -p k.pub a");
}

#[test]
fn packed_key_of_the_wrong_length_or_range_is_refused() {
    let s = Sandbox::new();
    s.refuses("qtesla export k.pub | qtesla import -a p-I -o new -", 3, "try -a qTESLA-p-III");
    for (set, length, cause) in [
        ("p-I", 14880, "out of range"),
        ("p-I", 5224, "too large"),
        ("TESLA#-I", 2144, "too large"),
        ("TESLA-416", 1331200, "out of range"),
    ] {
        s.write("packed", vec![0x7f; length]);
        s.refuses(&format!("qtesla import -a '{set}' -o new packed"), 3, cause);
    }
}

#[test]
fn what_has_no_packed_or_der_form_is_refused() {
    let s = Sandbox::new();
    s.ok("qtesla keygen --hybrid -o h; qtesla keygen -a p-III-929 -o r");
    s.refuses("qtesla export h.pub", 3, "hybrid");
    s.refuses("qtesla export h.key", 3, "hybrid");
    s.refuses("qtesla export --format der r.pub", 3, "cannot be written as DER");
    s.refuses("qtesla export a.qsig", 3, "signature");
    s.refuses("qtesla export <(cat k.pub r.pub)", 3, "2 keys");
}

#[test]
fn pem_is_the_der_in_lines_of_base64_and_is_imported_again() {
    let s = from_bouncy_castle("qTESLA-p-I");
    s.ok("qtesla import -o k pkcs8");
    for (half, der, label) in [("pub", "spki", "PUBLIC KEY"), ("key", "pkcs8", "PRIVATE KEY")] {
        let digits = s.ok(&format!("base64 -w 64 {der}")).stdout;
        s.ok(&format!("qtesla export --format pem -o {half}.pem k.{half}; cat {half}.pem"))
            .prints(&format!("-----BEGIN {label}-----\n{digits}-----END {label}-----\n"));
        s.ok(&format!("qtesla import --format pem -o {half}-copy {half}.pem; cmp {half}-copy.pub k.pub"));
    }
    s.ok("find key.pem -perm 600").prints("key.pem\n");
}

fn with_standard_key() -> Sandbox {
    let s = Sandbox::empty();
    s.ok("qtesla import -o k $ROOT/tests/vectors/ML-DSA-65/seed.der");
    s
}

#[test]
fn bare_base64_is_imported_however_it_was_saved() {
    let s = with_standard_key();
    let import = "rm -f copy.*; qtesla import -a ML-DSA-65 -o copy saved; cmp copy.pub k.pub";
    for form in saved_forms(&s.ok("qtesla export k.pub | base64 | sed 's/^/  /'").stdout) {
        s.write("saved", form);
        s.ok(import);
    }
    for key in ["k.pub", "k.key", "--format der k.pub", "--format der k.key"] {
        for filter in ["cat", "tr +/ -_ | tr -d =", r#"sed 's/.*/"&"/'"#] {
            s.ok(&format!("qtesla export -o - {key} | base64 -w 0 | {filter} > saved; {import}"));
            assert_eq!(s.path("copy.key").exists(), key.ends_with(".key"));
        }
    }
}

#[test]
fn encoded_key_that_cannot_be_imported_gets_the_real_cause() {
    let s = with_standard_key();
    s.ok("qtesla export k.pub | base64 -w 0 > base64; qtesla export --format hex k.pub > hex");
    s.refuses("qtesla import -o new base64", 3, "try -a ML-DSA-65");
    s.refuses("qtesla verify -p base64 hex", 3, "convert it with qtesla import");
    s.refuses("qtesla import -a ML-DSA-65 -o new <(head -c 2601 base64)", 3, "characters were lost");
    s.refuses("qtesla import -a ML-DSA-65 -o new hex", 3, "add --format hex");
    s.refuses(r#"qtesla import -o new <(echo "{\"PublicKey\": \"$(cat base64)\"}")"#, 3, "is JSON");
}

#[test]
fn json_web_key_is_named_and_its_value_can_be_imported() {
    let s = with_standard_key();
    let value = s.ok("qtesla export k.pub | base64 -w 0 | tr +/ -_ | tr -d = | tee value").stdout;
    let key = format!("{{\n  \"kty\" : \"AKP\",\n  \"alg\": \"ML-DSA-65\",\n  \"pub\": \"{value}\"\n}}\n");
    let set = format!("{{\"keys\": [{key}]}}");
    // As long as a packed key, of which any bytes are valid.
    let padded = format!("{:1952}", r#"{"kty":"OKP","crv":"Ed25519","x":"AAAA"}"#);
    for form in saved_forms(&key).into_iter().chain([set.into(), padded.into()]) {
        s.write("jwk", form);
        s.refuses("qtesla import -a ML-DSA-65 -o new jwk", 3, "jwk is a JSON Web Key").never_shows("--format");
    }
    s.ok("qtesla import -a ML-DSA-65 -o copy value; cmp copy.pub k.pub");
}

#[test]
#[ignore = "needs OpenSSL 3.5; .ci/run runs it"]
fn certificate_or_request_is_named_with_a_way_to_its_key() {
    let s = with_standard_key();
    s.ok("qtesla export --format pem -o key.pem k.key; openssl pkey -in key.pem -pubout | cmp - <(qtesla export --format pem k.pub)");
    for (options, tool, name) in [
        ("-x509", "x509", "an X.509 certificate"),
        ("-x509v1 -config /dev/null", "x509", "an X.509 certificate"),
        ("", "req", "a certificate request"),
    ] {
        s.ok(&format!(
            "openssl req -new {options} -key key.pem -subj /CN=test -out pem
             openssl {tool} -in pem -outform DER -out der; base64 der > base64; openssl {tool} -in pem -text > text"
        ));
        let extract = format!("openssl {tool} -in FILE -pubkey -noout");
        for file in ["pem", "der", "base64", "text"] {
            for options in ["", "-a ML-DSA-65", "--format der", "--format raw"] {
                s.refuses(&format!("qtesla import {options} -o new {file}"), 3, &format!("{file} is {name}"))
                    .says(&extract);
            }
        }
        s.refuses("qtesla verify -p pem der", 3, name);
        for file in ["pem", "der"] {
            s.ok(&format!("{} | qtesla import -o copy -; cmp copy.pub k.pub", extract.replace("FILE", file)));
        }
        s.ok("cat pem key.pem | qtesla import -o both -; cmp both.pub k.pub");
    }
}

#[test]
fn secret_key_is_printed_only_on_request() {
    let s = Sandbox::new();
    s.refuses("qtesla export --format pem k.key", 2, "-o -").prints("");
    assert!(s.ok("qtesla export --format pem -o - k.key").stdout.contains("PRIVATE KEY"));
}

#[test]
fn error_message_of_a_keys_size_is_no_key() {
    let s = Sandbox::empty();
    let utf16 = "\u{feff}Access denied\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for text in [
        b"Error: the secret was not found\n".to_vec(),
        "Zugriff verweigert: Schl\u{fc}ssel\r\n".into(),
        "\u{1b}[31mpermission was denied.\u{1b}[0m\n".into(),
        "\u{30a8}".repeat(10).into_bytes().into_iter().chain(*b"\r\n").collect(),
        utf16,
    ] {
        assert_eq!(text.len(), 32);
        s.write("seed", text);
        s.refuses("qtesla import -a ML-DSA-65 -o n seed", 3, "--format raw");
        s.refuses("base64 seed | qtesla import -a ML-DSA-65 -o n -", 3, "holds text");
        s.ok("qtesla import -a ML-DSA-65 --format raw -o n seed; rm n.*");
    }
    // These letters are 32 bytes in base64.
    s.write("seed", "The secret was not found on any of our backup servers\n");
    s.refuses("qtesla import -a ML-DSA-65 -o n seed", 3, "holds text");
    s.refuses("yes '<p>Not found</p>' | head -c 1952 | qtesla import -a ML-DSA-65 -o n -", 3, "holds text");
}

#[test]
fn pre_hash_key_is_named() {
    let s = Sandbox::empty();
    s.ok("qtesla keygen -a ML-DSA-65 -o k");
    for half in ["key", "pub"] {
        s.ok(&format!("qtesla export --format der -o {half}.der k.{half}"));
        let mut der = std::fs::read(s.path(&format!("{half}.der"))).unwrap();
        let last_number = der.windows(4).position(|bytes| bytes == [3, 4, 3, 18]).unwrap() + 3;
        for number in [32, 33, 34] {
            der[last_number] = number;
            s.write("hashed", &der);
            s.refuses("qtesla import -o n hashed", 3, "pre-hash key").says("only pure ML-DSA");
        }
    }
}
