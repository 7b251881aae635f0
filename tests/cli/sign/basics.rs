//! `sign` when all is well.

use qtesla::files::{Claims, FileDigest, FileSigner};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::sandbox::{Sandbox, vectors};

fn content(length: &Value) -> Vec<u8> {
    (0..length.as_u64().unwrap()).map(|i| (i % 251) as u8).collect()
}

#[test]
fn worked_examples_give_their_bytes() {
    let s = Sandbox::empty();
    for example in vectors("files.json")["examples"].as_array().unwrap() {
        let text = |name: &str| example[name].as_str().unwrap_or_default();
        s.write("key", text("secret_key_file"));
        s.write("pass", text("passphrase"));
        s.write("content", content(&example["content_length"]));
        s.ok("qtesla pubkey -k key --passphrase-file pass | tee pub").prints(text("public_key_file"));
        assert_eq!(s.fingerprint("pub"), text("fingerprint"));
        let (time, name, comment) = (&example["time"], text("name"), text("comment"));
        if time.as_u64() < Some(Claims::now().time()) {
            let sign =
                format!("SOURCE_DATE_EPOCH={time} qtesla sign -k key --passphrase-file pass --deterministic --no-key");
            s.ok(&format!("{sign} --name '{name}' --comment '{comment}' - < content")).prints(text("signature_file"));
        }
        // Only the library's signer of digests takes a time in the future.
        let key = qtesla::SigningKey::from_armor(text("secret_key_file"), example["passphrase"].as_str()).unwrap();
        let claims = Claims::at(time.as_u64().unwrap()).and_then(|it| it.with_comment(comment)).unwrap();
        let claims = if name.is_empty() { claims } else { claims.with_name(name.as_bytes()).unwrap() };
        let signer = FileSigner::new(&key, qtesla::Randomness::Deterministic).without_public_key();
        let signature = signer.sign(&FileDigest::of_bytes(&content(&example["content_length"])), &claims).unwrap();
        assert_eq!(signature.to_armor(), text("signature_file"));
        s.write("sig", text("signature_file"));
        s.ok("qtesla verify -p pub -s sig --any-name content");
    }
}

#[test]
fn bytes_are_the_same_on_every_back_end_and_thread_count_from_a_file_or_a_pipe() {
    let (s, lengths) = (Sandbox::empty(), &vectors("files.json")["lengths"]);
    let seed = hex::decode(lengths["seed"].as_str().unwrap()).unwrap();
    s.write(
        "key",
        qtesla::SigningKey::from_seed("I".parse().unwrap(), seed.first_chunk().unwrap()).to_armor(None).unwrap(),
    );
    for case in lengths["cases"].as_array().unwrap() {
        s.write("data.bin", content(&case["content_length"]));
        let sign = "SOURCE_DATE_EPOCH=1700000000 qtesla sign -k key --deterministic --no-key -o -";
        let mut scripts = Vec::new();
        for backend in qtesla::Backend::all().filter(|&backend| qtesla::Engine::new(backend).is_some()) {
            scripts.extend([1, 3].map(|threads| format!("{sign} --backend {backend} --threads {threads} data.bin")));
        }
        scripts.extend((case["content_length"] != 0).then(|| format!("cat data.bin | {sign} --name data.bin -")));
        for script in scripts {
            assert_eq!(hex::encode(Sha256::digest(s.ok(&script).stdout)), case["signature_file_sha256"], "{script}");
        }
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn every_set_works_through_every_command_and_warns_unless_it_is_current_or_standard() {
    let s = Sandbox::new();
    for (i, set) in s.ok("qtesla params --json").json().iter().enumerate() {
        let name = set["algorithm"].as_str().unwrap();
        let made = s.ok(&format!("qtesla keygen -a '{}' -o {i}.key", name.to_lowercase()));
        assert_eq!(made.stdout.trim_end(), s.fingerprint(&format!("{i}.pub")));
        let status = set["status"].as_str().unwrap();
        assert_eq!(made.stderr.contains(status), !matches!(status, "current" | "standard"), "{made:?}");
        s.ok(&format!("qtesla sign -k {i}.key --replace a; qtesla verify -p {i}.pub a"));
        s.run(&format!("qtesla verify -p {i}.pub -s a.qsig --any-name b")).exits(1);
        s.ok(&format!("qtesla export -o {i}.sk {i}.key; qtesla export -o {i}.pk {i}.pub"));
        let size = |ending| s.path(&format!("{i}.{ending}")).metadata().unwrap().len();
        assert_eq!((&json!(size("pk")), &json!(size("sk"))), (&set["public_key_bytes"], &set["secret_key_bytes"]));
        s.ok(&format!("qtesla import -a '{name}' -o copy{i} {i}.sk; cmp {i}.pub copy{i}.pub")).prints(&made.stdout);
    }
}

#[test]
fn signatures_differ_unless_they_are_deterministic() {
    let s = Sandbox::new();
    let sign = || s.ok("qtesla sign -k k.key --time 2020-01-01 -o - a").stdout;
    assert_ne!(sign(), sign());
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn many_files_of_mixed_sizes_come_in_order_and_a_glob_works_twice() {
    let s = Sandbox::new();
    s.ok("mkdir d; for i in $(seq 100 399); do echo $i > d/$i; done; head -c 6000000 /dev/zero > d/250");
    s.ok("qtesla sign -k k.key d/*; qtesla sign -k k.key d/*").never_shows("warning");
    let expected: String = (100..400).map(|i| format!("d/{i}: {}\n", if i == 333 { "FAILED" } else { "OK" })).collect();
    for threads in [1, 4] {
        s.run(&format!("echo > d/333; qtesla verify --threads {threads} -p k.pub d/*")).exits(1).prints(&expected);
    }
}

#[test]
fn one_unreadable_file_does_not_stop_the_signing_of_the_rest() {
    let s = Sandbox::new();
    s.run("rm *.qsig; qtesla sign -k k.key a gone b").exits(3).says("gone");
    s.ok("qtesla verify -p k.pub a b");
}

#[test]
fn raw_signature_is_the_bare_signature_of_the_content() {
    let s = Sandbox::new();
    s.ok("qtesla keygen -a p-I -o small; qtesla keygen -o other; qtesla keygen --hybrid -o h; qtesla sign --raw -k k.key a");
    s.ok("qtesla sign --raw -k k.key a a.sig; qtesla verify --raw -p small.pub -p other.pub -p k.pub a a.sig")
        .prints("a: OK\n");
    let key = qtesla::VerifyingKey::from_armor(s.read("k.pub")).unwrap();
    key.verify(b"alpha\n", &std::fs::read(s.path("a.sig")).unwrap().into()).unwrap();

    s.refuses("qtesla verify --raw -p k.pub -s a.sig b", 1, "does not match");
    s.refuses("qtesla verify --raw -p k.pub -s <(cat a.sig; echo) a", 1, "5665 bytes");
    s.refuses("qtesla sign --raw -k small.key a", 3, "would be lost");
    s.refuses("qtesla sign --raw -k h.key b", 3, "no raw mode");
    s.refuses("qtesla verify --raw -p h.pub a", 3, "no raw mode");
}

#[test]
fn sign_prints_an_object_for_each_file() {
    let s = Sandbox::with_folder();
    let ran = s.run("qtesla sign --json -k k.key a dist gone").exits(3);
    let object = |file, signature, manifest: Option<&str>| {
        json!({"file": file, "signed": true, "signature": signature, "manifest": manifest, "algorithm": "qTESLA-p-III",
               "fingerprint": s.fingerprint("k.pub"), "error": null, "code": null})
    };
    let all = ran.json();
    assert_eq!(all[..2], [object("a", "a.qsig", None), object("dist", "dist.manifest.qsig", Some("dist.manifest"))]);
    assert_eq!(
        [&all[2]["signed"], &all[2]["signature"], &all[2]["code"]],
        [&json!(false), &json!(null), &json!("missing")]
    );
    assert_eq!(s.run("qtesla sign --json -k gone a b").exits(3).codes(), ["a:missing", "b:missing"]);
    for arguments in ["-k k.key -o - a", "-k k.key -o /dev/stdout a", "-k k.key - < a"] {
        s.refuses(&format!("qtesla sign --json {arguments}"), 2, "--json").prints("");
    }
    s.refuses("qtesla sign --json a", 2, "no secret key").prints("");
}

#[test]
#[cfg(target_os = "linux")]
fn unusual_names_sign_and_verify() {
    let s = Sandbox::new();
    let names = r"'with spaces' -dash $'caf\xe9' empty";
    s.ok(&format!("touch -- {names}; qtesla sign -k k.key -- {names}"));
    s.ok(&format!("qtesla verify -p k.pub -- {names}")).prints("with spaces: OK\n-dash: OK\ncaf\\xe9: OK\nempty: OK\n");

    // No two names look the same in JSON, and each shows its bytes.
    let alike = r"$'caf\xe9' $'caf\xe8' $'caf\xef\xbf\xbde9'";
    let shown = ["caf\u{fffd}e9:null", "caf\u{fffd}e8:null", "caf\u{fffd}ef\u{fffd}bf\u{fffd}bde9:null"];
    assert_eq!(s.ok(&format!("touch {alike}; qtesla sign --json -k k.key {alike}")).codes(), shown);
    let verified = s.ok(&format!("qtesla verify --json -p k.pub {alike}"));
    assert_eq!(verified.codes(), shown);
    assert_eq!(verified.json()[0]["signatures"][0]["name"], "caf\u{fffd}e9");
}

#[test]
#[ignore = "reads gibibytes; .ci/run runs it"]
fn file_above_four_gibibytes_is_read_to_its_end_in_little_memory() {
    use std::os::unix::fs::FileExt;
    let s = Sandbox::new();
    let file = std::fs::File::create(s.path("huge")).unwrap();
    file.write_all_at(b"x", (1 << 32) + 5).unwrap();
    s.ok("ulimit -d 32768; qtesla sign --threads 2 -k k.key huge; qtesla verify --threads 2 -p k.pub huge");
    file.write_all_at(b"y", (1 << 32) + 5).unwrap();
    s.run("qtesla verify -p k.pub huge").exits(1);
}
