//! `qtesla inspect`.

use serde_json::json;

use crate::sandbox::Sandbox;

#[test]
fn inspect_shows_each_block_with_its_claims_marked_and_no_secret() {
    let s = Sandbox::new();
    s.ok("qtesla sign -k k.key --comment hello a; cat a.qsig k.key k.pub > all");
    let blocks = s.ok("qtesla inspect --json all").json();
    assert_eq!(
        blocks.iter().map(|block| block["kind"].as_str().unwrap()).collect::<Vec<_>>(),
        ["signature", "secret-key", "public-key"]
    );
    assert!(blocks.iter().all(|block| block["file"] == "all" && block["fingerprint"] == blocks[2]["fingerprint"]));
    assert_eq!((&blocks[0]["comment"], &blocks[0]["verified"]), (&"hello".into(), &false.into()));
    let shown = s.run("qtesla inspect a all").exits(3).never_shows(s.read("k.key").lines().nth(2).unwrap());
    assert!(shown.stdout.contains("comment (unverified): hello"));
}

#[test]
fn inspect_shows_a_manifest_without_its_comments() {
    let s = Sandbox::with_folder();
    s.ok(r"touch dist/$'new\nline'; qtesla sign -q -k k.key dist; echo '# all is well' >> dist.manifest");
    let sha256 = &s.ok("sha256sum dist.manifest").stdout[..64];
    let expected = json!({"file": "dist.manifest", "kind": "manifest", "entries": 6, "bytes": 23907, "sha256": sha256});
    assert_eq!(s.ok("qtesla inspect --json dist.manifest").json(), [expected]);
    for command in ["qtesla inspect dist.manifest", "cat dist.manifest | qtesla inspect -"] {
        let text = s.ok(command).never_shows("all is well").stdout;
        let lines = [sha256, "    amd64/app (4 bytes)\n", "    latest -> app.tgz\n", "    new\\x0aline (0 bytes)\n"];
        assert!(lines.iter().all(|line| text.contains(line)), "{text}");
    }
    s.refuses("qtesla inspect <(head -c 99 dist.manifest)", 3, "line 2");
}
