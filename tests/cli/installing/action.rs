//! The step of the GitHub action.

use super::Release;

#[test]
#[ignore = "needs curl; .ci/run runs it"]
fn action_installs_and_verifies_in_one_step() {
    let release = Release::new();
    let s = &release.s;
    let inputs = format!(
        "INPUT_SHA256={} INPUT_PUBLIC_KEY=k.pub INPUT_FINGERPRINT={} INPUT_FILES=$' dist\\r\\n\\n[ab]\\n'",
        release.digest(),
        s.fingerprint("k.pub")
    );
    assert!(s.ok(&release.action(&inputs)).stdout.ends_with("dist: OK\na: OK\nb: OK\n"));
    assert_eq!(s.read("runner/path"), "runner/qtesla\n");

    let mirror = format!("RELEASES=file:///nowhere INPUT_BASE_URL={}/v1.2.3", release.server);
    s.ok(&release.action(&format!("{mirror} {inputs} INPUT_MANIFEST=dist.manifest INPUT_FILES=dist/app.tgz")));
    s.run(&release.action(&format!("{inputs} INPUT_THRESHOLD=2"))).exits(1);
    s.run(&format!("echo >> b; {}", release.action(&inputs))).exits(1);
}

#[test]
#[ignore = "needs curl; .ci/run runs it"]
fn action_fails_closed_and_takes_its_inputs_as_text() {
    let release = Release::new();
    let s = &release.s;
    for input in
        ["SHA256", "FILES", "FINGERPRINT", "THRESHOLD", "POLICY", "COMMENT", "CHECKSUMS", "EXCLUDE", "REVOKED", "SINCE"]
    {
        s.run(&release.action(&format!("INPUT_PUBLIC_KEY=k.pub INPUT_FILES=a INPUT_{input}=")))
            .exits(2)
            .says("is empty");
    }
    s.run(&release.action("INPUT_FILES=a")).exits(2).says("no trusted key was given");
    s.run(&release.action("INPUT_PUBLIC_KEY=k.pub")).exits(2).says("nothing to verify");
    s.run(&release.action(&format!("INPUT_SHA256={}", "0".repeat(64)))).exits(1);
    s.ok("ls -A runner").prints("");

    for files in ["'*.zip'", "--help", "'$(touch ran); touch ran'"] {
        s.run(&release.action(&format!("INPUT_PUBLIC_KEY=k.pub INPUT_FILES={files}"))).exits(3);
    }
    assert!(!s.path("ran").exists());
}

#[test]
#[ignore = "needs curl; .ci/run runs it"]
fn action_takes_a_policy_a_comment_and_a_checksum_list() {
    let release = Release::new();
    let s = &release.s;
    s.ok(
        "echo 'public-key = \"k.pub\"' > policy.toml; sha256sum a b > SUMS; qtesla sign -k k.key --comment 'v 1' SUMS",
    );
    let action = |inputs: &str| s.run(&release.action(&format!("INPUT_POLICY=policy.toml {inputs}")));
    assert!(action("INPUT_CHECKSUMS=SUMS INPUT_COMMENT='v 1'").exits(0).stdout.ends_with("a: OK\nb: OK\n"));
    action("INPUT_CHECKSUMS=SUMS INPUT_COMMENT=v2").exits(1);
    action("INPUT_CHECKSUMS=SUMS INPUT_FILES=k.pub").exits(1);
    action("INPUT_FILES=dist").exits(0);
    action("").exits(2);
}

#[test]
#[ignore = "needs curl; .ci/run runs it"]
fn action_verifies_with_a_fingerprint_alone() {
    let release = Release::new();
    let s = &release.s;
    let action = release.action(&format!("INPUT_FINGERPRINT={} INPUT_FILES=$'a\\ndist'", s.fingerprint("k.pub")));
    assert!(s.ok(&format!("rm k.pub; {action}")).stdout.ends_with("a: OK\ndist: OK\n"));
    s.run(&format!("qtesla keygen -o other; qtesla sign -k other.key --replace a; {action}")).exits(1);
}

#[test]
#[ignore = "needs curl; .ci/run runs it"]
fn action_skips_files_only_if_it_is_told_to() {
    let release = Release::new();
    let s = &release.s;
    s.ok("mkdir alone; cp dist.manifest* alone; rm dist/app.tgz");
    for (files, input, status) in [("alone/dist.manifest", "LIST_ONLY", 3), ("dist", "IGNORE_MISSING", 1)] {
        let action = |value: &str| {
            s.run(&release.action(&format!("INPUT_PUBLIC_KEY=k.pub INPUT_FILES={files} INPUT_{input}={value}")))
        };
        action("true").exits(0);
        action("unset").exits(status);
        action("false").exits(status);
        action("no").exits(2).says("must be true or false");
    }
}

/// Git Bash rewrites an argument as a Windows path, unless it starts with one of the prefixes in this variable.
#[test]
#[ignore = "needs curl; .ci/run runs it"]
fn action_keeps_git_bash_from_rewriting_text_but_not_paths() {
    let release = Release::new();
    let s = &release.s;
    s.write("program", "#!/bin/sh\necho \"$MSYS2_ARG_CONV_EXCL\"; printf '%s\\n' \"$@\"\n");
    s.ok("name=qtesla-1.2.3-$(uname -m)-linux; install program $name/qtesla; tar czf served/v1.2.3/$name.tar.gz $name
          cd served/v1.2.3; sha256sum *.gz > SHA256SUMS");
    let inputs = r"INPUT_PUBLIC_KEY=/c/k.pub INPUT_FILES=dist INPUT_EXCLUDE=$'/.git\n!/keep' INPUT_COMMENT=/v1";
    let printed = s.ok(&release.action(inputs)).stdout;
    let (prefixes, arguments) = printed.split_once("\nverify\n").unwrap();
    let prefixes = prefixes.lines().last().unwrap();
    let is_kept = |argument: &&str| prefixes.split(';').any(|prefix| argument.starts_with(prefix));
    assert_eq!(
        Vec::from_iter(arguments.lines().filter(is_kept)),
        ["--exclude=/.git", "--exclude=!/keep", "--comment=/v1"]
    );
}

#[test]
#[ignore = "needs curl; .ci/run runs it"]
fn action_patterns_reach_any_depth_and_hidden_names() {
    let release = Release::new();
    let s = &release.s;
    let files = ["out/one.tgz", "out/.two.tgz", "out/a/b c/three.tgz", "out/.d/four.tgz"];
    s.ok("mkdir -p out/{'a/b c',.d,e.tgz}; ln -s .. out/a/up; touch out/e.tgz/inner.tgz");
    let sign = |file: &str| drop(s.ok(&format!("echo good > '{file}'; qtesla sign -k k.key '{file}' out/e.tgz")));
    files.into_iter().for_each(sign);
    for pattern in ["out/**/*.tgz", "out/**.tgz", "$PWD/o*/**/*.tgz"] {
        let action = release.action(&format!("INPUT_PUBLIC_KEY=k.pub INPUT_FILES=\"{pattern}\""));
        assert!(s.ok(&action).stdout.contains("out/e.tgz: OK"));
        for file in files {
            s.run(&format!("echo changed > '{file}'; {action}")).exits(1).says(file);
            sign(file);
        }
    }
}

#[test]
#[ignore = "needs curl; .ci/run runs it"]
fn action_lets_no_name_give_the_runner_a_command() {
    let release = Release::new();
    release.s.ok(
        "mkdir odd; cd odd; touch -- ::stop-commands::x ' ::error::x' 'a##[error]x' ./-; qtesla sign -k ../k.key ./*",
    );
    let action =
        release.action("RUNNER_TEMP=../runner GITHUB_PATH=../runner/path INPUT_PUBLIC_KEY=../k.pub INPUT_FILES='*'");
    let ran = release.s.ok(&format!("cd odd; {action}")).never_shows("##[");
    assert_eq!(ran.stdout.matches(": OK\n").count(), 4);
    assert!(ran.stdout.lines().chain(ran.stderr.lines()).all(|line| !line.trim_start().starts_with("::")), "{ran:?}");
}

#[test]
#[ignore = "needs curl; .ci/run runs it"]
fn action_takes_exclusions_revocations_and_an_earliest_time() {
    let release = Release::new();
    let s = &release.s;
    let action = |inputs: &str| s.run(&release.action(&format!("INPUT_PUBLIC_KEY=k.pub INPUT_FILES=dist {inputs}")));
    s.ok(&format!("qtesla keygen -a p-I -o other > others; echo {} > ours", s.fingerprint("k.pub")));
    action("INPUT_REVOKED=others INPUT_SINCE=1d").exits(0);
    action(r"INPUT_REVOKED=$'others\r\n\n  ours\n'").exits(1).says("revoked");
    action("INPUT_REVOKED=missing").exits(3);
    action("INPUT_REVOKED=-").exits(3).says("./-");
    action("INPUT_SINCE=2999-01-01").exits(1);
    action(r"INPUT_SINCE=$'2999-01-01\n1d'").exits(2).says("only one value");

    s.ok("touch dist/build.log dist/-x");
    action("INPUT_EXCLUDE='*.log'").exits(1);
    action(r"INPUT_EXCLUDE=$'*.log\r\n-x\n'").exits(0);
    action(r"INPUT_EXCLUDE=$'*.log\n-x\n  !build.log'").exits(1).says("build.log");
    for input in ["EXCLUDE", "REVOKED", "SINCE"] {
        s.run(&release.action(&format!("INPUT_{input}=1d"))).exits(2).says("nothing to verify");
    }
}

#[test]
#[ignore = "needs curl; .ci/run runs it"]
fn action_passes_on_every_input_that_it_declares_and_refuses_any_other() {
    let release = Release::new();
    let (declarations, step) = include_str!("../../../action.yml").split_once("\nruns:").unwrap();
    let names = declarations.lines().filter_map(|line| line.strip_prefix("  ")?.strip_suffix(':'));
    let mut json = serde_json::Map::new();
    for name in names {
        let variable = format!("INPUT_{}", name.to_uppercase().replace('-', "_"));
        assert!(step.contains(&format!("{variable}: ${{{{ inputs.{name} }}}}\n")), "{name}");
        release.s.run(&release.action(&format!("{variable}=' '"))).exits(2).says(&format!("{name} is empty"));
        json.insert(name.to_uppercase(), "a\n  \"line\": b".into());
    }
    assert_eq!(json.len(), 16);

    let with_inputs = |json: &serde_json::Map<_, _>| {
        release.s.write("inputs.json", serde_json::to_string_pretty(json).unwrap());
        release.s.run(&release.action("ALL_INPUTS=$(cat inputs.json)"))
    };
    with_inputs(&json).exits(0);
    json.insert("fingerprints".into(), "x".into());
    with_inputs(&json).exits(2).says("unknown input fingerprints");
}

#[test]
#[ignore = "needs curl; .ci/run runs it"]
fn action_lets_nothing_hide_a_file_from_a_pattern() {
    let release = Release::new();
    let s = &release.s;
    let action = |files: &str| release.action(&format!("INPUT_PUBLIC_KEY=k.pub INPUT_FILES='{files}'"));
    s.ok("for folder in 'out/*' 'out/[x]' out/y; do mkdir -p \"$folder\"; cp a a.qsig \"$folder\"; done");
    assert_eq!(s.ok(&action("out/*/a")).stdout.matches(": OK\n").count(), 3);
    assert!(s.ok(&action("out/[x]/a")).stdout.ends_with("out/[x]/a: OK\n"));
    s.run(&format!("echo changed > out/y/a; {}", action("out/*/a"))).exits(1).says("out/y/a");

    // Without its capabilities, root must obey a folder's mode too.
    let as_user = if rustix::process::geteuid().is_root() { "setpriv --bounding-set=-all " } else { "" };
    for (mode, pattern) in [("000", "out/*/a"), ("100", "out/*/?"), ("100", "out/**/a")] {
        let action = action(pattern).replace("bash $ROOT", &format!("{as_user}bash $ROOT"));
        s.run(&format!("chmod {mode} out/y; trap 'chmod 700 out/y' EXIT; {action}"))
            .exits(2)
            .says("out/y/ cannot be read");
    }
}

#[test]
#[ignore = "needs curl; .ci/run runs it"]
fn action_fails_if_a_pattern_matches_only_the_list_and_its_signature() {
    let release = Release::new();
    release.s.ok("mkdir got; sha256sum a > got/SUMS; qtesla sign -k k.key got/SUMS; cp dist.manifest* got");
    for inputs in
        ["INPUT_CHECKSUMS=got/SUMS INPUT_FILES='got/S*'", "INPUT_MANIFEST=got/dist.manifest INPUT_FILES='got/d*'"]
    {
        release.s.run(&release.action(&format!("INPUT_PUBLIC_KEY=k.pub {inputs}"))).exits(3);
    }
}
