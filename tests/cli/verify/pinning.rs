//! `verify --fingerprint` and signers by fingerprint, with the keys that a signature file carries.

use qtesla::{Algorithm, SigningKey};

use crate::sandbox::{Sandbox, capped, saved_forms};

/// Each of `k`, `bob` and `carol` has its fingerprint in a file `NAME.id`.
fn with_fingerprints() -> Sandbox {
    let s = Sandbox::with_colleagues();
    for name in ["k", "bob", "carol"] {
        s.write(&format!("{name}.id"), s.fingerprint(&format!("{name}.pub")));
    }
    s
}

fn pinned(names: &str) -> String {
    names.split(' ').fold("qtesla verify".into(), |line, name| format!("{line} --fingerprint $(cat {name}.id)"))
}

#[test]
fn fingerprint_alone_verifies_in_every_way_but_raw() {
    let s = with_fingerprints();
    s.ok("sha256sum a > SUMS; qtesla sign -k k.key SUMS; qtesla sign --raw -k k.key a; rm *.pub");
    for way in [
        "a b",
        "dist",
        "dist.manifest",
        "SUMS",
        "--checksums SUMS",
        "--manifest dist.manifest dist/app.tgz",
        "-s a.qsig --name a - < a",
        "-s <(cat a.qsig) -o copy a",
    ] {
        s.ok(&format!("{} {way}", pinned("k"))).never_shows("label");
        s.refuses(&format!("{} {way}", pinned("bob")), 1, "not signed by a pinned key");
    }
    s.refuses(&format!("{} --raw a", pinned("k")), 2, "--raw");
    for form in saved_forms(&format!("# planted\n{}", s.read("a.qsig").replace("-\n-", "-\n# planted\n-"))) {
        s.write("a.qsig", form);
        s.ok(&format!("{} a", pinned("k"))).never_shows("planted");
    }
}

#[test]
fn key_in_a_signature_file_never_counts_just_because_it_is_there() {
    let s = with_fingerprints();
    let [k, bob] = ["k.id", "bob.id"].map(|name| s.read(name));
    s.refuses("qtesla verify a", 2, "from the publisher").never_shows(&k[..16]);
    assert_eq!(s.refuses(&format!("{} --json a", pinned("bob")), 1, &k).says(&bob).codes(), ["a:unpinned"]);

    s.ok("qtesla sign -k bob.key a");
    s.refuses(&format!("{} --threshold 2 a", pinned("k carol")), 1, "only 1 of the 2");
    s.ok(&format!("{} --threshold 2 a", pinned("k bob")));
    // Beside other keys, a fingerprint only narrows them.
    s.refuses(&format!("{} -p k.pub --threshold 2 a", pinned("k bob")), 1, "only 1 of the 2");
    s.refuses(&format!("{} -p carol.pub a", pinned("k")), 1, "none of the public keys has a pinned fingerprint");
}

#[test]
fn signature_that_names_a_pinned_key_but_carries_another_does_not_pass() {
    let s = with_fingerprints();
    let [bob, carol] = ["bob.id", "carol.id"].map(|name| hex::decode(s.read(name)).unwrap());
    s.ok("qtesla sign -k carol.key --replace a");
    s.edit_body("a.qsig", "a.qsig", |body| {
        let at = body.windows(32).position(|bytes| bytes == carol).unwrap();
        body[at..at + 32].copy_from_slice(&bob);
    });
    s.refuses(&format!("{} a", pinned("bob")), 3, "does not carry the pinned key");
    s.ok("sed 's/PUBLIC/SIGNER/' bob.pub >> a.qsig");
    s.refuses(&format!("{} a", pinned("bob")), 1, "does not match");
}

#[test]
fn missing_key_is_status_3_if_it_is_needed_even_if_another_file_has_it() {
    let s = with_fingerprints();
    s.ok("qtesla sign -k k.key --no-key b");
    let ran = s.refuses(&format!("{} --json a b a", pinned("k")), 3, "-p");
    assert_eq!(ran.codes(), ["a:null", "b:missing", "a:null"]);
    s.write("p.toml", format!("[signers]\nk = {{ fingerprint = '{}' }}", s.read("k.id")));
    s.refuses("qtesla verify --policy p.toml b", 3, "public-key");

    s.ok(&format!("qtesla sign -k bob.key b; {} b; qtesla verify -p k.pub b", pinned("k bob")));
    assert_eq!(s.run(&format!("{} --json a b", pinned("k"))).codes(), ["a:null", "b:missing"]);
    s.refuses(&format!("{} --threshold 2 b", pinned("k bob")), 3, "does not carry");
    s.refuses(&format!("{} --threshold 2 --revoked k.id b", pinned("k bob")), 1, "is revoked");

    // The signature that could not be checked might have passed, whichever comes first in the file.
    for (keyless, other) in [("k", "bob"), ("bob", "k")] {
        s.ok(&format!(
            "qtesla sign -k {keyless}.key --replace --no-key --comment v1 a; qtesla sign -k {other}.key --append a"
        ));
        s.refuses(&format!("{} --comment v1 a", pinned("k bob")), 3, "does not carry");
    }
}

#[test]
fn damaged_key_matters_only_to_those_who_need_it_or_would_rewrite_it() {
    let s = with_fingerprints();
    s.ok("sed -i '/BEGIN QTESLA SIGNER KEY/a ?' a.qsig; qtesla verify -p k.pub a");
    assert_eq!(s.refuses(&format!("{} --json a", pinned("k")), 3, "line").codes(), ["a:malformed"]);
    s.refuses("qtesla sign -k bob.key a", 3, "--replace");
}

#[test]
fn pinned_keys_with_one_lattice_key_count_once_and_are_revoked_together() {
    let s = Sandbox::new();
    for (name, set) in [("plain", Algorithm::default()), ("hybrid", Algorithm::default().with_ed25519().unwrap())] {
        let key = SigningKey::from_seed(set, &[7; 32]);
        s.write(&format!("{name}.key"), key.to_armor(None).unwrap());
        s.write(&format!("{name}.id"), key.verifying_key().fingerprint().to_string());
        s.ok(&format!("qtesla sign -k {name}.key a"));
    }
    s.refuses(&format!("{} --threshold 2 a", pinned("plain hybrid")), 1, "only 1 of the 2");
    for revoked in ["plain.id", "hybrid.id"] {
        s.refuses(&format!("{} --revoked {revoked} a", pinned("plain hybrid")), 1, "is revoked");
    }
    let [plain, hybrid] = ["plain.id", "hybrid.id"].map(|name| s.read(name));
    s.write("p.toml", format!("[signers]\na = {{ fingerprint = '{plain}' }}\nb = {{ fingerprint = '{hybrid}' }}"));
    s.refuses("qtesla verify --policy p.toml a", 3, "listed twice");
}

#[test]
fn policy_names_signers_by_fingerprint_beside_key_files() {
    let s = with_fingerprints();
    let [k, bob] = ["k.id", "bob.id"].map(|name| s.read(name));
    let verify = "qtesla verify --policy p.toml a";
    s.write(
        "p.toml",
        format!(
            "threshold = 2\n[signers]\nalice = {{ fingerprint = '{k}' }}
             bob = [{{ fingerprint = '{bob}', until = 2020-01-01 }}]\ncarol = 'carol.pub'"
        ),
    );
    assert!(s.ok("qtesla inspect p.toml").stdout.contains(&bob));
    s.ok("qtesla sign -k bob.key a");
    s.refuses(verify, 1, "was retired");
    s.ok(&format!("qtesla sign -k bob.key --time 2019-01-01 a; {verify}")).says("by alice").says("by bob");
    s.refuses(&format!("{verify} --fingerprint {k}"), 1, "only 1 of the 2");
    s.ok(&format!("qtesla sign -k k.key --replace a; qtesla sign -k carol.key --no-key a; {verify}"));

    s.write("p.toml", format!("fingerprint = ['{k}', '{bob}']"));
    s.ok(&format!("{verify}; qtesla inspect p.toml"));
    for twice in [format!("{{ fingerprint = '{}' }}", k.to_uppercase()), "'k.pub'".into()] {
        s.write("p.toml", format!("[signers]\nalice = {{ fingerprint = '{k}' }}\nbob = {twice}"));
        s.refuses(verify, 3, "line 3").says("listed twice");
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn signature_file_that_is_full_of_other_keys_costs_little_or_is_refused() {
    let s = with_fingerprints();
    s.ok("sed s/PUBLIC/SIGNER/ bob.pub > key; for _ in {1..60}; do cat key; done >> a.qsig");
    s.ok(&capped(32, 1, &format!("{} a", pinned("k"))));
    s.ok("for _ in {1..600}; do cat key; done >> a.qsig");
    let ran = s.run(&capped(64, 1, &format!("{} a", pinned("k"))));
    assert!(ran.status == Some(0) || ran.stderr.contains("limit"), "{ran:?}");
}
