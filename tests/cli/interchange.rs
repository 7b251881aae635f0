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
        s.ok("qtesla export --format der public.pub | cmp - spki; qtesla export --format der secret.key | cmp - pkcs8");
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
    s.refuses(&format!("{import} -a p-III spki"), 3, "is a qTESLA-p-I key");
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
    s.ok("qtesla export k.key | QTESLA_PASSPHRASE=x qtesla import --encrypt -o e -");
    s.refuses("qtesla export e.key", 3, "QTESLA_PASSPHRASE");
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
    s.refuses("qtesla export --format der r.pub", 3, "no DER form");
    s.refuses("qtesla export a.qsig", 3, "signature");
    s.refuses("qtesla export <(cat k.pub r.pub)", 3, "2 keys");
}
