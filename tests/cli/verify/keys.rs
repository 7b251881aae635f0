//! The keys that `verify -p` trusts, and what messages call them.

use crate::sandbox::Sandbox;

#[test]
fn folder_of_keys_trusts_each_pub_file_directly_in_it() {
    let s = Sandbox::with_maintainers();
    s.ok(
        "mkdir keys/old none; cp k.pub keys/old; cp k.pub keys/k.pub.bak; cp k.key keys; echo junk > keys/._alice.pub",
    );
    s.refuses("qtesla verify -p keys a", 1, "(alice.pub)");
    s.ok("qtesla sign -k alice.key a; qtesla sign -k dave.key --append a; qtesla verify -p keys/ --threshold 2 a");
    s.refuses("qtesla verify -p k.pub -p none b", 3, "no *.pub").prints("b: FAILED\n");
    s.run("echo junk > keys/bad.pub; qtesla verify -p keys a").exits(3).says("bad.pub");
}

#[test]
fn label_is_the_line_directly_above_a_key_or_else_its_files_name() {
    let s = Sandbox::with_maintainers();
    for (above, label) in [
        (r"printf '# Zoë Q\n'", "Zoë Q"),
        (r"printf '# other\n  ## Zoë \r\n  '", "Zoë"),
        (r"printf '# far above\n\n'", "team.pub"),
        ("echo '# alice'; cat alice.pub", "team.pub"),
        ("sed 's/^/# /' alice.pub", "team.pub"),
    ] {
        s.ok(&format!("({above}; cat k.pub) > team.pub; qtesla verify -p team.pub a"))
            .says(&format!("label: {label},"));
        assert_eq!(s.ok("qtesla verify --json -p team.pub a").json()[0]["signatures"][0]["label"], label);
    }
    s.ok(r"(printf '# \033[2J\n'; cat k.pub) > team.pub; qtesla verify -p team.pub a").says(r"\u{1b}[2J");
    s.ok("(echo '# planted'; cat a.qsig) > sig; qtesla verify -p k.pub -s sig a").never_shows("planted");
}

#[test]
fn too_few_signers_says_who_counted_and_why_the_others_did_not() {
    let s = Sandbox::with_maintainers();
    s.ok("qtesla sign -k bob.key --append a; echo rebuilt > a; qtesla sign -k carol.key --append --name z a
          qtesla sign -k alice.key --append a; qtesla sign -k dave.key --append a");
    s.write("revoked", s.fingerprint("dave.pub") + " left");
    let alice = s.fingerprint("alice.pub");
    s.refuses(
        "qtesla verify -p keys --revoked revoked --threshold 2 a",
        1,
        &format!("(counted: {} (alice.pub)", &alice[..16]),
    )
    .says("(bob.pub): the signature does not match")
    .says("(carol.pub): signed under the name \"z\"")
    .says("(dave.pub) is revoked: left")
    .never_shows(&s.fingerprint("k.pub")[..16]);
}

#[test]
fn threshold_above_the_trusted_keys_blames_the_options() {
    let s = Sandbox::new();
    s.ok("qtesla keygen -o other");
    s.refuses("qtesla verify -p k.pub -p other.pub -p k.pub --threshold 3 a", 1, "too few keys are trusted")
        .says("lower --threshold");
    s.refuses("qtesla verify -p k.pub -p other.pub --threshold 2 a", 1, "only 1 of the 2").never_shows("--threshold");
}

#[test]
fn signature_from_another_key_shows_both_fingerprints() {
    let s = Sandbox::new();
    s.ok("qtesla keygen -o other");
    s.refuses("qtesla verify -p other.pub a", 1, &s.fingerprint("k.pub"))
        .says(&s.fingerprint("other.pub"))
        .says("qtesla: a: ");
}

#[test]
fn of_many_trusted_keys_a_few_are_shown() {
    let s = Sandbox::new();
    let key = |seed| qtesla::SigningKey::from_seed("I".parse().unwrap(), &[seed; 32]).verifying_key().to_armor();
    s.write("many.pub", (0..200).map(key).collect::<String>());
    for pin in [String::new(), format!("--fingerprint {}", s.fingerprint("k.pub"))] {
        assert!(s.refuses(&format!("qtesla verify -p many.pub {pin} a"), 1, "and 197 more").stderr.len() < 400);
    }
}

#[test]
fn commented_out_key_is_not_trusted() {
    let s = Sandbox::new();
    s.ok("qtesla keygen -o other");
    for revoke in [
        "sed 's/^/# /' k.pub",
        "sed '1s/^/  #/' k.pub",
        r"printf '\xef\xbb\xbf#'; cat k.pub",
        "echo '# old' $(cat k.pub)",
        r"echo '# C:\new' $(cat k.pub)",
        r#"sed 's/^/# /' k.pub | awk '{ printf "%s\\n", $0 }'"#,
    ] {
        s.ok(&format!("({revoke}) > alone.pub; cat other.pub alone.pub > among.pub"));
        s.refuses("qtesla verify -p alone.pub a", 1, "commented out").prints("a: FAILED\n");
        s.refuses("qtesla verify -p among.pub a", 1, "not signed by a trusted key");
    }
    s.ok("(echo '# alice'; cat other.pub; echo '# bob'; cat k.pub) > labelled.pub; qtesla verify -p labelled.pub a");
}

#[test]
fn only_pinned_keys_count() {
    let s = Sandbox::new();
    s.ok("qtesla keygen -o other; cat k.pub other.pub > both.pub");
    let (ours, other) = (s.fingerprint("k.pub"), s.fingerprint("other.pub"));
    s.ok(&format!("qtesla verify -p both.pub --fingerprint {} a", ours.to_uppercase()));
    s.refuses(&format!("qtesla verify -p both.pub --fingerprint {other} a"), 1, &ours).prints("a: FAILED\n");
    s.refuses(&format!("qtesla verify -p k.pub --fingerprint {other} a"), 1, "pinned").prints("a: FAILED\n");
    s.refuses(&format!("qtesla verify -p k.pub --fingerprint {} a", &ours[..16]), 2, "64");
}
