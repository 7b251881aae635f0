//! What `sign` does with the signatures of other keys.

use crate::sandbox::Sandbox;

const BOB: &str = "qtesla sign -k bob.key";

#[test]
fn each_kind_of_warning_comes_once_for_all_files() {
    let s = Sandbox::new();
    s.ok("qtesla keygen -o other; qtesla sign -k other.key a b").says_once("was overwritten in a.qsig (and 1 more)");
}

#[test]
fn signing_again_replaces_the_signature_and_warns_only_of_other_signers() {
    let s = Sandbox::new();
    s.ok("echo more >> a; qtesla sign -k k.key a; qtesla verify -q -p k.pub a").never_shows("warning");
    s.ok("qtesla keygen -o other; qtesla sign -k other.key a").says("--append");
    s.edit_body("a.qsig", "a.qsig", |body| body.truncate(20));
    s.refuses("qtesla sign -k k.key --append a", 3, "bytes missing");
    s.ok("qtesla sign -k k.key a; qtesla verify -p k.pub a");
}

#[test]
fn append_keeps_other_blocks_in_the_order_of_their_fingerprints() {
    let s = Sandbox::new();
    s.edit_body("b.qsig", "newer", |body| body[0] = 2);
    s.ok("cat newer >> a.qsig; for n in 1 2 3; do qtesla keygen -a p-I -o $n; done");
    s.ok("for n in 1 2 3 k 2; do qtesla sign -k $n.key --append a; done");
    s.ok("qtesla verify -p k.pub -p 1.pub -p 2.pub -p 3.pub --threshold 4 a");
    let signers: Vec<_> =
        s.ok("qtesla inspect --json a.qsig").json().iter().map(|block| block["fingerprint"].to_string()).collect();
    assert!(signers.len() == 4 && signers.is_sorted());
    assert_eq!(s.read("a.qsig").matches("BEGIN").count(), 5);
}

#[test]
fn plain_append_warns_of_another_comment() {
    let s = Sandbox::with_colleagues();
    s.ok(&format!("{BOB} --append --comment v2 a")).says_once("different comment");
    s.ok(&format!("qtesla sign -k k.key b; echo >> b; {BOB} --append --drop-stale k.pub b")).says("no longer verified");
}

#[test]
fn appending_with_no_manifest_to_compare_with_is_a_warning() {
    let s = Sandbox::with_folder();
    s.ok("qtesla keygen -o bob; rm dist.manifest; touch dist/new");
    s.ok("qtesla sign -q -k bob.key --append dist").says("warning: dist had no manifest to compare with");
    s.ok("rm dist.manifest*; qtesla sign -k bob.key --append dist").says_nothing();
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
    s.ok(&format!("qtesla verify -p k.pub dist -p bob.pub -p carol.pub --threshold 3"));
    s.ok(&format!("rm dist.manifest*; qtesla sign -k k.key --append dist; qtesla verify -p k.pub dist"));
}
