//! A manifest and its signature belong together, and to one folder.

use crate::sandbox::Sandbox;

#[test]
fn signing_a_folder_through_links_spoils_no_other_folders_manifest() {
    let (manifest, signature) =
        ("ln -s dist.manifest latest.manifest", "ln -s dist.manifest.qsig latest.manifest.qsig");
    let in_a_store = "mv dist.manifest m; mv dist.manifest.qsig s; for name in dist latest; do ln -s m $name.manifest; ln -s s $name.manifest.qsig; done";
    for links in
        [&format!("{manifest}; {signature}"), manifest, signature, in_a_store, "ln dist.manifest latest.manifest"]
    {
        let s = Sandbox::with_folder();
        s.ok(&format!("mkdir v2; echo new > v2/app; ln -s v2 latest; {links}; qtesla sign -k k.key latest"))
            .says_nothing();
        s.ok("qtesla verify -p k.pub dist latest");
    }
}

#[test]
fn manifest_that_another_folder_relies_on_is_not_replaced() {
    let s = Sandbox::with_folder();
    s.ok("mkdir v2; echo new > v2/app; ln -s dist current");
    s.refuses("qtesla sign -k k.key --manifest dist.manifest v2", 3, "the manifest of \"dist\",");
    s.ok("echo more >> dist/.notes; qtesla sign -k k.key --manifest dist.manifest current");
    // A folder that has only the name relies on nothing.
    s.ok("mkdir app; touch app/main.rs; for n in 1 2; do echo $n > v2/app; qtesla sign -k k.key --manifest app.manifest v2; done");
    s.ok("for ending in manifest manifest.qsig; do mv dist.$ending v2.$ending; ln -s v2.$ending dist.$ending; done");
    s.refuses("qtesla sign -k k.key v2", 3, "the signature of \"dist.manifest\",");
}

#[test]
fn link_to_a_manifest_that_is_nobody_elses_stays() {
    let s = Sandbox::with_folder();
    s.ok("mv dist.manifest stored; ln -s stored dist.manifest; touch dist/new; qtesla sign -k k.key dist");
    s.ok("test -L dist.manifest; grep '^new ' stored; qtesla verify -p k.pub dist");
}

#[test]
fn manifest_and_signature_cannot_share_a_place() {
    let s = Sandbox::with_folder();
    for place in ["new", "dist.manifest"] {
        s.refuses(&format!("qtesla sign -k k.key --manifest {place} -o ./{place} dist"), 2, "the same file");
    }
}

#[test]
fn only_the_signature_in_use_is_left_out_of_a_folder() {
    let s = Sandbox::with_folder();
    let verify = "qtesla verify -p k.pub --manifest dist/M dist -s";
    s.ok(&format!("qtesla sign -k k.key --manifest dist/M -o sig dist; {verify} sig"));
    s.run(&format!("echo planted > dist/M.qsig; {verify} sig"))
        .exits(1)
        .says("dist/M.qsig: not in the manifest (added");
    s.refuses("qtesla sign -k k.key --manifest dist/M -o sig dist", 3, "dist/M.qsig: this old signature is inside");
    s.ok(&format!("qtesla sign -k k.key --manifest dist/M -o - dist > dist/M.qsig; {verify} - < dist/M.qsig"));
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn eight_signers_at_once_end_with_a_matching_pair() {
    let s = Sandbox::with_folder();
    s.ok(
        "for n in $(seq 8); do qtesla keygen -a p-I -o $n; mkdir v$n; echo $n > v$n/app; done; cat [1-8].pub > all.pub",
    );
    let at_once = |options: &str| {
        format!(
            "pids=; for n in $(seq 8); do qtesla sign -k $n.key {options} & pids+=\" $!\"; done; for pid in $pids; do wait $pid; done"
        )
    };
    s.ok(&format!(
        "for round in $(seq 25); do
           ((round % 2)) || rm -f M* dist/M*
           {}; qtesla verify -p all.pub --list-only M
           {}; qtesla verify -p all.pub --manifest dist/M dist
           rm dist/M*; {}; qtesla verify -p all.pub --threshold 8 --manifest dist/M dist
         done",
        at_once("--replace --manifest M v$n"),
        at_once("--append --manifest dist/M dist"),
        at_once("--manifest dist/M dist"),
    ));
    s.ok("find . -name '.qtesla-*'").prints("");
}

#[test]
fn folder_that_reaches_its_own_manifest_or_signature_through_a_link_is_refused() {
    for target in ["dist.manifest", "dist.manifest.qsig"] {
        let s = Sandbox::with_folder();
        s.ok(&format!("ln -s ../{target} dist/link"));
        s.refuses("qtesla sign -k k.key --follow-links dist", 3, "could never verify");
        s.ok("qtesla sign -k k.key --allow outside-links dist; qtesla verify -p k.pub dist");
    }
    let s = Sandbox::with_folder();
    s.ok("ln -s ../dist.manifest dist/link");
    s.refuses("qtesla manifest --follow-links -o dist.manifest dist", 3, "could never verify");
}

#[test]
fn outputs_are_guarded_below_a_folder_that_cannot_be_searched() {
    let s = Sandbox::with_folder();
    s.ok("mkdir -p locked/work; cp -R k.key a* b* dist* $(which qtesla) locked/work; cd locked/work
          mkdir other; touch other/app; ln -s ../dist.manifest dist/link; chmod -R a+rwX .");
    let sign = |arguments: &str| s.run_below_locked_folder(&format!("sign -k k.key {arguments}"));
    sign("--replace -o a.qsig b").exits(3).says("the signature of \"a\"");
    sign("--follow-links dist").exits(3).says("could never verify");
    sign("--manifest other/M other").exits(0);
    sign("--manifest other/M -o sig other").exits(3).says("old signature is inside");
}
