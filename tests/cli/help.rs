//! Help that fits a screen, and saying what was done.

use serde_json::json;

use crate::sandbox::Sandbox;

#[test]
fn short_help_fits_30_lines_of_100_columns_and_no_example_wraps() {
    let s = Sandbox::empty();
    let pages = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/man")).unwrap();
    for page in pages.map(|page| page.unwrap().file_name().into_string().unwrap()) {
        let command = page.trim_end_matches(".1").replace('-', " ");
        let [short, long, wide] = ["100 -h", "100 --help", "1000 --help"]
            .map(|how| s.ok(&format!("COLUMNS={}", how.replace(' ', &format!(" {command} ")))).stdout);
        assert!(short.lines().count() <= 30 && short.lines().all(|line| line.chars().count() <= 100), "{short}");
        let examples = |help: &str| help.split_once("Examples:").unwrap().1.to_string();
        assert!(examples(&long) == examples(&wide) && long.lines().all(|line| line.chars().count() <= 100), "{long}");
    }
    assert!(s.ok("qtesla -h").stdout.contains("Signing and verifying:\n  keygen"));
}

#[test]
fn idle_global_option_is_accepted_but_not_shown() {
    let s = Sandbox::empty();
    s.ok("qtesla params --threads 2 --backend portable --passphrase-file x; qtesla params --help; qtesla help params")
        .never_shows("--threads")
        .never_shows("--backend");
    assert!(s.ok("qtesla verify --help").never_shows("--passphrase-file").stdout.contains("--threads"));
}

#[test]
fn unknown_set_gets_the_nearest_names() {
    let s = Sandbox::empty();
    s.refuses("qtesla keygen -a ML-DSA-56", 2, "ML-DSA-65").never_shows("TESLA#");
    s.refuses("qtesla keygen -a p-II", 2, "qTESLA-p-III").never_shows("ML-DSA");
    s.refuses("qtesla keygen -a rsa", 2, "closest names are").never_shows("TESLA-416");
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
