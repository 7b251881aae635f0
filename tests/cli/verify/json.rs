//! `verify --json`, and its codes.

use serde_json::json;

use crate::sandbox::Sandbox;

#[test]
fn each_cause_has_its_code_and_status_and_no_signatures() {
    let s = Sandbox::with_folder();
    s.ok("qtesla keygen -o other > other.id; cp a.qsig b.qsig; cp a c; cp a.qsig c.qsig; head -c 17000000 /dev/zero > huge");
    s.write("revoked", s.fingerprint("k.pub"));
    for (options, status, codes) in [
        ("-p k.pub a b", 1, &["a:null", "b:changed"][..]),
        ("-p k.pub c", 1, &["c:name"]),
        ("-p k.pub --comment x a", 1, &["a:comment"]),
        ("-p k.pub --since 2999-01-01 a", 1, &["a:time"]),
        ("-p k.pub --threshold 2 a", 1, &["a:threshold"]),
        ("-p other.pub --threshold 2 a", 1, &["a:untrusted"]),
        ("-p k.pub --revoked revoked a", 1, &["a:revoked"]),
        ("-p k.pub --fingerprint $(cat other.id) a a.qsig dist", 1, &["a:unpinned", "dist:unpinned"]),
        ("-p k.pub --manifest dist.manifest a dist/latest", 1, &["a:unlisted", "dist/latest:null"]),
        ("-p other.pub --manifest dist.manifest a", 1, &["dist.manifest:untrusted", "a:untrusted"]),
        ("-p k.pub gone k.pub", 3, &["gone:missing", "k.pub:missing"]),
        ("-p gone a b", 3, &["a:missing", "b:missing"]),
        ("-p gone --checksums SUMS", 3, &["SUMS:missing"]),
        ("-p k.pub --revoked b a", 3, &["a:malformed"]),
        ("-p k.key a", 3, &["a:malformed"]),
        ("-p k.pub -s dist a", 3, &["a:unreadable"]),
        ("-p k.pub -s huge a", 3, &["a:limit"]),
        ("-p k.pub -o b a", 3, &["a:unwritable"]),
    ] {
        let ran = s.run(&format!("qtesla verify --json {options}")).exits(status);
        assert_eq!(ran.codes(), codes, "{ran:?}");
        for object in ran.json().iter().filter(|object| !object["code"].is_null()) {
            assert!(object["error"].is_string() && object["verified"] == false && object["signatures"] == json!([]));
        }
    }
}

#[test]
fn folder_has_an_object_for_each_entry_that_fails_and_then_its_own() {
    let s = Sandbox::with_folder();
    assert_eq!(s.ok("qtesla verify --json -p k.pub dist").codes(), ["dist:null"]);
    let ran = s.run("echo >> dist/.notes; rm dist/latest; touch dist/new; qtesla verify --json -p k.pub dist").exits(1);
    assert_eq!(ran.codes(), ["dist/.notes:changed", "dist/latest:removed", "dist/new:added", "dist:changed"]);
}

/// The keys that say what was checked, for each object.
fn scopes(s: &Sandbox, options: &str) -> Vec<String> {
    let scope = |object: &serde_json::Value| {
        let keys = ["kind", "list", "entry", "checked", "missing", "excluded"];
        keys.map(|key| object.get(key).unwrap().to_string().replace('"', "").replace("null", "-")).join(" ")
    };
    s.run(&format!("qtesla verify --json -p k.pub {options}")).json().iter().map(scope).collect()
}

#[test]
fn each_object_says_what_was_checked() {
    let s = Sandbox::with_folder();
    s.ok("sha256sum a b k.pub > SUMS; (yes '# filler' | head -n 2000; cat dist.manifest) > padded
          qtesla sign -k k.key SUMS padded; qtesla sign -k k.key --raw a SUMS; cp SUMS BAD; cp a.qsig BAD.qsig
          mkdir -p half/logs; cp dist/app.tgz half; touch half/logs/{1,2} half/x.log");
    for (options, expected) in [
        ("a dist/", &["file - - - - -", "folder dist.manifest - 5 0 0"][..]),
        ("dist.manifest SUMS", &["folder dist.manifest - 5 0 0", "checksums SUMS - 3 0 -"]),
        ("--list-only dist.manifest SUMS padded BAD", &["list - - - - -"; 4]),
        ("-s dist.manifest.qsig --any-name - < dist.manifest", &["list - - - - -"]),
        ("--raw a SUMS", &["file - - - - -", "checksums SUMS - 3 0 -"]),
        (
            "--manifest dist.manifest half/app.tgz a",
            &["entry dist.manifest app.tgz - - -", "entry dist.manifest - - - -"],
        ),
        (
            "--manifest dist.manifest --ignore-missing --exclude logs --exclude '*.log' half/",
            &["folder dist.manifest - 1 4 2"],
        ),
        ("--checksums SUMS a", &["entry SUMS a - - -"]),
        ("--checksums BAD a", &["list - - - - -", "entry BAD - - - -"]),
        ("-p gone a dist", &["- - - - - -"; 2]),
    ] {
        assert_eq!(scopes(&s, options), expected, "{options}");
    }

    s.ok("rm b; echo >> dist/.notes; touch dist/new");
    assert_eq!(scopes(&s, "--checksums SUMS --ignore-missing"), ["entry SUMS a - 1 -", "entry SUMS k.pub - 1 -"]);
    assert_eq!(
        scopes(&s, "dist"),
        ["entry dist.manifest .notes - - -", "entry dist.manifest - - - -", "folder dist.manifest - - - -"]
    );
}

#[test]
fn json_has_every_field_and_null_for_what_is_absent() {
    let s = Sandbox::new();
    s.sign_unchecked("a", 253402300799);
    s.ok("echo x >> b");
    let lines = s.run("qtesla verify --json -p k.pub a b").exits(1).json();
    let signature = json!({
        "algorithm": "qTESLA-p-III", "fingerprint": s.fingerprint("k.pub"), "time": "9999-12-31T23:59:59Z", "name": "a", "comment": null,
        "label": "k.pub", "signer": null, "status": "current"
    });
    assert_eq!(
        lines[0],
        json!({"file": "a", "verified": true, "error": null, "code": null, "signatures": [signature], "kind": "file",
               "list": null, "entry": null, "checked": null, "missing": null, "excluded": null})
    );
    assert_eq!((&lines[1]["verified"], &lines[1]["signatures"]), (&json!(false), &json!([])));
    assert!(lines[1]["error"].as_str().unwrap().contains("does not match"));
}
