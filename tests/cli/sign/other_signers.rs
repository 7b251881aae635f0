//! What `sign` does with the signatures of other keys.

use crate::sandbox::Sandbox;

const BOB: &str = "qtesla sign -k bob.key";

#[test]
fn lone_signer_signs_a_changed_file_or_folder_again_in_silence() {
    let s = Sandbox::with_folder();
    s.ok("echo more >> a; touch dist/new; qtesla sign -k k.key --comment v2 a dist").says_nothing();
    s.ok("qtesla verify -p k.pub --comment v2 a dist");
    assert_eq!(s.read("a.qsig").matches("BEGIN QTESLA SIGNATURE").count(), 1);
}

#[test]
fn plain_sign_keeps_the_signatures_of_other_keys() {
    let s = Sandbox::with_colleagues();
    s.ok(&format!("{BOB} a dist; qtesla sign -k carol.key a dist.manifest; qtesla sign -k k.key a dist"))
        .says_nothing();
    s.ok("qtesla verify -p k.pub -p bob.pub -p carol.pub --threshold 3 a dist");
}

#[test]
fn signatures_that_seem_to_be_for_another_release_need_a_decision() {
    for (change, options, cause) in
        [("true", "--comment v2", "with the comment"), ("echo >> a", "", "content has changed")]
    {
        let s = Sandbox::with_colleagues();
        s.ok(&format!("{BOB} a; {change}"));
        let signers = || s.read("a.qsig").matches("BEGIN QTESLA SIGNATURE").count();
        s.refuses(&format!("{BOB} -q {options} a"), 1, cause).says("--append").says("--replace");
        s.ok(&format!("{BOB} {options} --append a"));
        assert_eq!(signers(), 2);
        s.ok(&format!("{BOB} {options} --replace a; qtesla verify -p bob.pub a"));
        assert_eq!(signers(), 1);
    }
}

#[test]
fn folder_that_differs_from_what_others_signed_is_signed_only_with_replace() {
    let s = Sandbox::with_colleagues();
    s.ok(&format!("{BOB} dist; touch dist/new"));
    for key in ["k", "bob", "carol"] {
        s.refuses(&format!("qtesla sign -q -k {key}.key dist"), 1, "dist/new").says("--replace");
    }
    s.ok(&format!("{BOB} --replace dist; qtesla verify -p bob.pub dist"));
    s.refuses("qtesla verify -p k.pub dist", 1, "not signed by a trusted key");
}

#[test]
fn malformed_signature_file_is_replaced_only_on_request() {
    let s = Sandbox::new();
    s.edit_body("a.qsig", "a.qsig", |body| body.truncate(20));
    for option in ["", "--append"] {
        s.refuses(&format!("qtesla sign -k k.key {option} a"), 3, "bytes missing").says("--replace");
    }
    s.ok("qtesla sign -k k.key --replace a; qtesla verify -p k.pub a");
}

#[test]
fn signatures_without_their_manifest_are_not_joined() {
    let s = Sandbox::with_colleagues();
    s.ok("rm dist.manifest; touch dist/new");
    for signer in ["-k bob.key", "-k bob.key --append", "-k k.key --append"] {
        s.refuses(&format!("qtesla sign {signer} dist"), 3, "the manifest is missing");
    }
    s.ok(&format!("rm dist.manifest*; {BOB} --append dist")).says_nothing();
}

#[test]
fn append_keeps_other_blocks_in_the_order_of_their_fingerprints() {
    let s = Sandbox::new();
    s.edit_body("b.qsig", "newer", |body| body[0] = 2);
    s.ok("cat newer >> a.qsig; for n in 1 2 3; do qtesla keygen -a p-I -o $n; done");
    s.ok("for n in 1 2 3 k 2; do qtesla sign -k $n.key --append a; done");
    s.ok("qtesla verify -p k.pub -p 1.pub -p 2.pub -p 3.pub --threshold 4 a");
    let blocks = s.ok("qtesla inspect --json a.qsig").json();
    let signatures = blocks.iter().filter(|block| block["kind"] == "signature");
    let signers = Vec::from_iter(signatures.map(|block| block["fingerprint"].to_string()));
    assert!(signers.len() == 4 && signers.is_sorted());
    assert_eq!(s.read("a.qsig").matches("BEGIN QTESLA SIGNATURE").count(), 5);
}

#[test]
fn plain_append_warns_of_another_comment() {
    let s = Sandbox::with_colleagues();
    s.ok(&format!("{BOB} --append --comment v2 a")).says_once("different comment");
    s.ok(&format!("qtesla sign -k k.key b; echo >> b; {BOB} --drop-stale k.pub b")).says("no longer verified");
}

#[test]
fn release_job_that_runs_again_drops_only_the_stale_blocks_of_known_keys() {
    let s = Sandbox::with_maintainers();
    s.ok("for name in alice bob; do qtesla sign -k $name.key --append a b; done; echo rebuilt > b");
    let ran = s
        .ok("qtesla sign -k alice.key --append --drop-stale keys a b")
        .says("b.qsig")
        .says("(bob.pub) no longer verified");
    assert_eq!(ran.stderr.lines().count(), 1);
    s.ok("qtesla verify -p keys --threshold 2 a; qtesla verify -p keys b");
    let left = s.ok("qtesla inspect b.qsig").never_shows(&s.fingerprint("bob.pub"));
    assert!(left.stdout.contains(&s.fingerprint("k.pub")), "a stranger's block stays");
}

#[test]
fn second_signer_signs_only_what_was_reproduced() {
    let s = Sandbox::with_folder();
    s.ok("qtesla keygen -o bob; qtesla keygen -o carol; echo ARM > dist/arm64/app; touch dist/extra");
    s.refuses("qtesla sign -k bob.key --append dist", 1, "dist/arm64/app").says("dist/extra").never_shows("amd64");
    s.ok("echo arm > dist/arm64/app; rm dist/extra; qtesla sign -k bob.key --append dist");
    s.ok("mkdir offline; mv dist.manifest* offline; qtesla sign -k carol.key --append offline/dist.manifest; mv offline/* .");
    s.ok("qtesla verify -p k.pub dist -p bob.pub -p carol.pub --threshold 3");
    s.ok("rm dist.manifest*; qtesla sign -k k.key --append dist; qtesla verify -p k.pub dist");
}
