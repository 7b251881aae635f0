//! Several maintainers, and what messages call them.

use crate::sandbox::Sandbox;

fn with_maintainers() -> Sandbox {
    let s = Sandbox::new();
    s.ok("mkdir keys; for name in alice bob carol dave; do qtesla keygen -a p-I -o $name; cp $name.pub keys; done");
    s
}

#[test]
fn folder_of_keys_trusts_each_pub_file_directly_in_it() {
    let s = with_maintainers();
    s.ok(
        "mkdir keys/old none; cp k.pub keys/old; cp k.pub keys/k.pub.bak; cp k.key keys; echo junk > keys/._alice.pub",
    );
    s.refuses("qtesla verify -p keys a", 1, "(alice.pub)");
    s.ok("qtesla sign -k alice.key a; qtesla sign -k dave.key --append a; qtesla verify -p keys/ --threshold 2 a");
    s.refuses("qtesla verify -p k.pub -p none b", 3, "no *.pub").prints("");
    s.run("echo junk > keys/bad.pub; qtesla verify -p keys a").exits(3).says("bad.pub");
}

#[test]
fn label_is_the_line_directly_above_a_key_or_else_its_files_name() {
    let s = with_maintainers();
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
    let s = with_maintainers();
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
fn release_job_that_runs_again_drops_only_the_stale_blocks_of_known_keys() {
    let s = with_maintainers();
    s.ok("for name in alice bob; do qtesla sign -k $name.key --append a b; done; echo rebuilt > b");
    let ran = s.ok("qtesla sign -k alice.key --append -p keys a b").says("b.qsig").says("(bob.pub) no longer verified");
    assert_eq!(ran.stderr.lines().count(), 1);
    s.ok("qtesla verify -p keys --threshold 2 a; qtesla verify -p keys b");
    let left = s.ok("qtesla inspect b.qsig").never_shows(&s.fingerprint("bob.pub"));
    assert!(left.stdout.contains(&s.fingerprint("k.pub")), "a stranger's block stays");
}

#[test]
fn withdrawn_and_research_sets_are_warned_of_once_unless_quiet() {
    let s = Sandbox::new();
    for (set, warnings) in [("I", 1), ("p-III-929", 1), ("p-I-2019", 0), ("p-I", 0)] {
        s.ok(&format!("qtesla keygen -a {set} -o {set}"));
        for command in [format!("sign -k {set}.key -- a b"), format!("verify -p {set}.pub -- a b")] {
            let count = |command: &str| s.ok(&format!("qtesla {command}")).stderr.matches("has the status").count();
            assert_eq!((count(&command), count(&command.replace("--", "-q"))), (warnings, 0), "{command}");
        }
    }
    s.ok("qtesla verify -p I.pub -p p-I.pub a").never_shows("warning");
}

#[test]
fn keygen_recommends_a_hybrid_in_one_line() {
    let s = Sandbox::empty();
    assert_eq!(s.ok("qtesla keygen -o plain").says("--hybrid").stderr.lines().count(), 1);
    s.ok("qtesla keygen --hybrid -o both; qtesla keygen -a TESLA#-I -o other").never_shows("--hybrid");
}
