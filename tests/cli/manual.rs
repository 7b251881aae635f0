//! The manual's commands, run as they are printed.

use crate::sandbox::{ROOT, Sandbox};

/// The contents of a page's code blocks in this language.
fn blocks(page: &str, language: &str) -> Vec<String> {
    let text = std::fs::read_to_string(format!("{ROOT}/{page}")).unwrap();
    let blocks = text.split("```").skip(1).step_by(2);
    blocks.filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n').map(String::from)).collect()
}

/// The files that the pages assume.
const SETTING: &str = "mkdir dist; echo app > app; tar czf dist/app-1.0.tar.gz app; echo doc > dist/docs-1.0.tar.gz";

/// Runs the `sh` blocks of these pages in one shell.
fn run_pages(s: &Sandbox, pages: &[&str]) -> String {
    let script: String = pages.iter().flat_map(|page| blocks(page, "sh")).collect();
    s.ok(&format!("set -o pipefail; {SETTING}; export QTESLA_PASSPHRASE=x\n{script}")).stdout
}

#[test]
fn readme_shows_what_its_commands_print() {
    let s = Sandbox::empty();
    s.ok(&format!("{SETTING}; cp dist/app-1.0.tar.gz ."));
    let transcript = blocks("README.md", "console").concat();
    let steps: Vec<_> = transcript.split("$ ").skip(1).map(|step| step.split_once('\n').unwrap()).collect();
    let (_, shown_fingerprint) = steps[0];
    for (command, shown) in steps {
        let with_our_key = |text: &str| text.replace(shown_fingerprint.trim(), &s.fingerprint("release.pub"));
        let command = if s.path("release.pub").exists() { with_our_key(command) } else { command.into() };
        let printed = s.run(&format!("exec 2>&1; {command}")).stdout;
        let printed = String::from_iter(printed.split_inclusive('\n').filter(|line| !line.contains(" is signed by ")));
        assert_eq!(printed, with_our_key(shown), "{command}");
    }
}

#[test]
#[ignore = "needs make; .ci/run runs it"]
fn pages_on_releases_run() {
    let s = Sandbox::empty();
    s.write("Makefile", blocks("docs/releasing.md", "make").concat());
    assert!(run_pages(&s, &["docs/releasing.md"]).contains("dist/app-1.0.tar.gz: OK"));
    assert!(run_pages(&Sandbox::empty(), &["docs/minisign.md"]).contains("dist/app-1.0.tar.gz: OK"));
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn page_on_pipelines_runs() {
    let s = Sandbox::empty();
    assert!(run_pages(&s, &["docs/pipelines.md"]).ends_with("assembled/: OK\n"));

    // The release was signed again with its original time.
    let verified = s.ok("qtesla verify --json --policy policy-3.toml --list-only v1.manifest").json();
    let signatures = verified[0]["signatures"].as_array().unwrap();
    let mut signers: Vec<_> = signatures.iter().map(|signature| signature["signer"].as_str().unwrap()).collect();
    signers.sort_unstable();
    assert_eq!(signers, ["alice", "bob", "build"]);
    assert!(signatures.iter().all(|signature| signature["time"] == "2025-06-01T00:00:00Z"), "{signatures:?}");
}

#[test]
#[ignore = "needs Git and OpenSSL 3.5; .ci/run runs it"]
fn pages_on_folders_and_vaults_run() {
    let s = Sandbox::empty();
    s.ok("qtesla keygen -o release; mkdir snapshot project; ln -s ../app snapshot/weights; cd project; echo code > main.c
          git init -q; git add .; git -c user.name=test -c user.email=test@example.org commit -qm first");
    assert_eq!(run_pages(&s, &["docs/folders.md"]), "clone/: OK\ndownload/: OK\nsnapshot/: OK\npart/: OK\n");
    assert!(run_pages(&Sandbox::empty(), &["docs/vaults.md"]).ends_with("dist/: OK\n"));
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn page_on_key_exchange_runs() {
    assert!(run_pages(&Sandbox::empty(), &["docs/key-exchange.md"]).contains("answer.bin: OK"));
}

#[test]
fn pipelines_sign_and_verify_and_fail_on_a_changed_file() {
    let mut pipelines = blocks("docs/ci.md", "yaml");
    pipelines.retain(|pipeline| pipeline.contains("qtesla sign"));
    assert_eq!(pipelines.len(), 2);
    for pipeline in pipelines {
        let steps = pipeline.lines().map(|line| line.trim_start_matches([' ', '-']).trim_start_matches("run: "));
        let [sign, verify] = steps.filter(|step| step.starts_with("qtesla ")).collect::<Vec<_>>()[..] else {
            panic!("{pipeline}")
        };
        let s = Sandbox::empty();
        let made = s.ok(&format!("mkdir dist; echo app > dist/app.tar.gz; {}", blocks("docs/ci.md", "sh")[0])).stdout;
        let (fingerprint, key) = made.split_once('\n').unwrap();
        s.ok(&format!("QTESLA_SECRET_KEY={key} {sign}"));
        let verify = format!("export RELEASE_FINGERPRINT={fingerprint}; {verify}");
        s.ok(&verify).prints("dist: OK\n");
        s.run(&format!("echo >> dist/app.tar.gz; {verify}")).exits(1);
    }
}

#[test]
#[ignore = "needs OpenSSL 3.5; .ci/run runs it"]
fn release_verifies_with_only_openssl_and_sha256sum() {
    let [_, publish, verify] = &blocks("docs/ci.md", "sh")[..] else { panic!("the page has other blocks") };
    let s = Sandbox::empty();
    s.ok(&format!("{SETTING}; mkdir dist/sub; touch dist/.hidden dist/sub/a\n{publish}\nmkdir tools; ln -s $(which openssl sha256sum) tools"));
    s.ok("qtesla keygen -a ML-DSA-65 -o other");
    let verify_after = |change: &str| {
        s.run(&format!(
            "rm -rf got; cp -R dist got; cp SHA256SUMS SHA256SUMS.sig standard.pem got; tools=$PWD/tools; cd got
             {change}
             PATH=$tools; {verify}"
        ))
    };
    assert_eq!(verify_after("").exits(0).stdout.matches(": OK\n").count(), 4);
    for file in ["app-1.0.tar.gz", ".hidden", "sub/a"] {
        verify_after(&format!("echo >> {file}")).exits(1).says("did NOT match");
    }
    verify_after("rm app-1.0.tar.gz").exits(1).says("could not be read");
    for forgery in [
        "echo >> app-1.0.tar.gz; sha256sum *.gz > SHA256SUMS",
        "qtesla sign -k ../other.key --raw SHA256SUMS",
        ": > SHA256SUMS.sig",
    ] {
        verify_after(forgery).exits(1).never_shows(": OK");
    }
    // The page says that this goes unnoticed.
    verify_after("touch added").exits(0).never_shows("added");
}
