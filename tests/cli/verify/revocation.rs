//! No mistake in a list of revoked keys lets one of them pass.

use crate::sandbox::Sandbox;

const VERIFY: &str = "qtesla verify -q -p k.pub --revoked revoked a";

#[test]
fn list_that_is_joined_to_one_without_its_last_line_end_still_counts() {
    let s = Sandbox::new();
    let (key, other) = (s.fingerprint("k.pub"), "0".repeat(64));
    for first in [
        "stolen",
        "stole",
        "in 2026",
        "volé",
        "stolen.\u{feff}",
        "stolen\n# the end",
        r"stolen\n",
        &format!("x{other}"),
    ] {
        for rest in ["", " lost\n", "lost", &other] {
            s.write("revoked", format!("{other} {first}{key}{rest}"));
            let ran = s.run(VERIFY);
            assert!(
                ran.status == Some(1) || (ran.status == Some(3) && ran.stderr.contains("line 1")),
                "{first}, {rest}: {ran:?}"
            );
        }
    }
    s.write(
        "revoked",
        [format!("{other} stolen").into_bytes(), key.encode_utf16().flat_map(u16::to_le_bytes).collect()].concat(),
    );
    s.refuses(VERIFY, 3, "line 1 has a zero byte");
}

#[test]
fn trusted_key_in_a_reason_is_ambiguous_unless_it_is_the_replacement() {
    let s = Sandbox::new();
    let (key, other) = (s.fingerprint("k.pub"), "0".repeat(64));
    for reason in [
        format!("and {key}"),
        format!("stolen by {key}"),
        format!("replaced with {key}"),
        format!("stolen,{}", key.to_uppercase()),
        format!("replaced by {other} and {key}"),
        format!("stolen (see 0x{key})"),
    ] {
        s.write("revoked", format!("# Ours\n{other} {reason}\n"));
        for trust in ["-p k.pub", &format!("--fingerprint {key}")] {
            s.refuses(&format!("qtesla verify {trust} --revoked revoked a"), 3, "line 2 is ambiguous")
                .says("a line of its own")
                .says("replaced by");
        }
        s.write("revoked", format!("{other} {reason}\n{key}\n"));
        s.refuses(VERIFY, 1, "is revoked");
    }
    for list in [
        format!("{other} replaced by {key}"),
        format!("{other} Stolen. REPLACED BY {key}."),
        format!("#{key} found again\n{other} as in {}\n", "1".repeat(64)),
        format!("# revoked keys {key} lost"),
    ] {
        s.write("revoked", list);
        s.ok(VERIFY).says_nothing();
    }
    s.ok("qtesla verify -p k.pub --revoked revoked a").says_once("is not revoked");
}

#[test]
fn ambiguous_list_is_refused_even_if_that_key_has_not_signed() {
    let s = Sandbox::with_colleagues();
    let [one, two] = ["1", "2"].map(|digit| digit.repeat(64));
    for (second, cause) in [(format!("and {}", s.fingerprint("bob.pub")), "ambiguous"), (two, "two fingerprints")] {
        s.write("revoked", format!("{one} {second}"));
        s.refuses(&format!("{VERIFY} -p bob.pub"), 3, cause);
    }
    s.write("revoked", format!("{} stolen with {one}", s.fingerprint("bob.pub")));
    s.ok(&format!("{VERIFY} -p bob.pub"));
}

#[test]
fn revoking_a_plain_key_revokes_the_hybrid_that_contains_it() {
    let s = Sandbox::new();
    let key = |set| qtesla::SigningKey::from_seed(set, &[7; 32]);
    let (plain, hybrid) = (qtesla::Algorithm::default(), key(qtesla::Algorithm::default().with_ed25519().unwrap()));
    s.write("k.key", hybrid.to_armor(None).unwrap());
    s.write("k.pub", hybrid.verifying_key().to_armor());
    s.write("revoked", format!("{} stolen", key(plain).verifying_key().fingerprint()));
    s.ok("qtesla sign -k k.key --replace a");
    for trust in ["-p k.pub", &format!("--fingerprint {}", s.fingerprint("k.pub"))] {
        s.refuses(&format!("qtesla verify {trust} --revoked revoked a"), 1, "the same lattice key: stolen");
    }
}

#[test]
fn keys_that_count_once_are_revoked_together() {
    let s = Sandbox::new();
    let plain = qtesla::Algorithm::default();
    let key = |set| qtesla::SigningKey::from_seed(set, &[7; 32]);
    let packed = key(plain).to_bytes().unwrap();
    let looser = qtesla::SigningKey::from_bytes("p-III-929".parse().unwrap(), &packed).unwrap();
    s.write("k.key", key(plain).to_armor(None).unwrap());
    s.write("k.pub", key(plain).verifying_key().to_armor());
    s.ok("rm *.qsig; qtesla sign -k k.key a; qtesla sign --raw -k k.key a");
    for other in [key(plain.with_ed25519().unwrap()), looser] {
        s.write("other.pub", other.verifying_key().to_armor());
        s.write("revoked", format!("{} stolen", other.verifying_key().fingerprint()));
        // A hybrid's fingerprint cannot be computed from the plain key.
        s.run(VERIFY).exits(if other.algorithm().is_hybrid() { 0 } else { 1 });
        for options in ["", "--raw", &format!("--fingerprint {}", s.fingerprint("k.pub"))] {
            s.refuses(&format!("{VERIFY} -p other.pub {options}"), 1, "the same lattice key: stolen");
        }
    }
}

#[test]
fn fingerprint_is_revoked_after_the_end_of_a_sentence_and_only_mentioned_after_other_signs() {
    let s = Sandbox::new();
    let (ours, other) = (s.fingerprint("k.pub"), "ab".repeat(32));
    for end in ["stolen (laptop)", "stolen.", "[old]", "<a@example.org>", "stolen!", "lost?", "slower by 10x"] {
        s.write("revoked", format!("{other} {end}{ours} stolen too\n"));
        s.run("qtesla verify -p k.pub --revoked revoked a").exits(1).says("revoked");
    }
    for before in ["0x", "0X", "(0x", "key:", "key=", "(", "keys/"] {
        s.write("revoked", format!("{other}\n# see {before}{ours}\n"));
        s.ok("qtesla verify -p k.pub --revoked revoked a").says("not revoked");
    }
}
