//! `--exclude` and `--ignore-missing`, which must never hide a change to what was signed.

use crate::sandbox::Sandbox;

#[test]
fn excluded_entries_are_not_listed_and_their_folders_not_entered() {
    let s = Sandbox::with_folder();
    s.ok(
        "mkdir -p dist/tmp/$(printf 'd/%.0s' {1..300}); mkfifo dist/tmp/pipe; touch dist/{x.log,amd64/y.log,tmp/kept}",
    );
    let patterns = "--exclude tmp/ --exclude '*.log' --exclude '!tmp/kept'";
    s.ok(&format!("qtesla manifest {patterns} dist | cmp - dist.manifest; qtesla sign -k k.key {patterns} dist a"));
    s.ok(&format!("qtesla verify -p k.pub {patterns} dist")).says_once("skipped 3 excluded entries");
    s.ok(&format!("qtesla sign -k k.key --append {patterns} dist"));
    assert_eq!(
        s.run(&format!("qtesla verify --json -p k.pub {patterns} --exclude '!/x.log' dist")).codes(),
        ["dist/x.log:added", "dist:added"]
    );
    s.run("echo '*' > dist/.gitignore; qtesla verify -p k.pub dist").exits(1);
    s.refuses("qtesla sign -k k.key --exclude '*' dist", 3, "nothing to sign");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn listed_entry_is_checked_whatever_is_excluded() {
    for change in [
        "echo >> amd64/app",
        "rm amd64/app",
        "rm -r amd64; ln -s arm64 amd64",
        "rm latest; mkdir latest; touch latest/x",
    ] {
        let s = Sandbox::with_folder();
        s.ok(&format!("cd dist; {change}"));
        for pattern in ["'*'", "amd64", "amd64/", "latest"] {
            s.run(&format!("qtesla verify -p k.pub --exclude {pattern} dist")).exits(1);
            s.refuses(&format!("qtesla sign -k k.key --append --exclude {pattern} dist"), 1, " from dist.manifest");
        }
    }
}

#[test]
fn mistake_in_a_pattern_is_wrong_usage() {
    let s = Sandbox::with_folder();
    let mistakes = [
        ("''", "blank"),
        ("'  '", "blank"),
        ("'!'", "blank"),
        ("/", "blank"),
        ("'#x'", "comment"),
        ("./x", "write /name"),
        ("'!./x'", "write /name"),
        ("'a[b'", "not closed"),
        ("'[]'", "not closed"),
        ("'[[:alpha:]'", "not closed"),
        (r"'a\'", "backslash"),
        (r"'a\\\'", "backslash"),
        (r"$'a\nb'", "several lines"),
        (r#""$(printf '**/%.0s' {1..17})x""#, "more than 16 times"),
    ];
    for (pattern, cause) in mistakes {
        for command in ["manifest", "sign -k k.key", "verify -p k.pub"] {
            s.refuses(&format!("qtesla {command} --exclude {pattern} dist"), 2, cause);
        }
    }
}

#[test]
fn pattern_at_the_edge_of_a_mistake_is_taken() {
    let s = Sandbox::with_folder();
    for (name, pattern) in [
        ("x", r"$'/x  \r'"),
        ("'x '", r"'x\  '"),
        (r"'x\'", r"'x\\ '"),
        ("x", "'[[:x]'"),
        ("x", r#""$(printf '**/%.0s' {1..16})x*""#),
    ] {
        s.ok(&format!("touch dist/{name}; qtesla verify -p k.pub --exclude {pattern} dist; rm dist/{name}"));
    }
}

#[test]
fn options_for_folders_need_one() {
    let s = Sandbox::with_folder();
    for option in ["--exclude x", "--follow-links"] {
        for command in ["sign -k k.key a", "verify -p k.pub a", "verify -p k.pub --manifest dist.manifest dist/app.tgz"]
        {
            s.refuses(&format!("qtesla {command} {option}"), 2, "needs a FOLDER");
        }
        s.refuses(&format!("qtesla verify -p k.pub --checksums a dist {option}"), 2, "cannot be used");
    }
    s.refuses("qtesla verify -p k.pub --ignore-missing a", 2, "needs a FOLDER");
    s.refuses("qtesla verify -p k.pub --ignore-missing dits", 2, "dits does not exist");
}

#[test]
fn only_what_is_really_missing_is_passed_over() {
    let verify = "qtesla verify -p k.pub --ignore-missing --exclude 'a*64' dist";
    for (change, status) in [
        ("rm -r amd64 latest", 0),
        ("rm arm64/app", 0),
        ("rm -r amd64; echo >> app.tgz", 1),
        ("rm -r amd64; touch extra", 1),
        ("rm -r amd64; ln -s nowhere amd64", 1),
        ("rm -r amd64; mkdir ../empty; ln -s ../empty amd64", 1),
        ("rm -r amd64; touch amd64", 1),
        ("rm app.tgz; mkdir app.tgz", 1),
        ("rm -r a* .notes", 3),
    ] {
        let s = Sandbox::with_folder();
        let ran = s.run(&format!("(cd dist; {change}); {verify}")).exits(status);
        assert_eq!(ran.stderr.contains("note: skipped "), status == 0, "{ran:?}");
    }
}

#[test]
#[ignore = "needs Git; .ci/run runs it"]
fn checkout_verifies_without_its_git_folder() {
    let s = Sandbox::new();
    s.ok("mkdir project; cp -R $ROOT/src project; cd project; git init -q; git add .
          git -c user.name=test -c user.email=test@example.org commit -qm first; cd ..
          qtesla sign -k k.key --exclude /.git project; git clone -q project clone");
    let verify = "qtesla verify -p k.pub --manifest project.manifest clone/";
    s.run(verify).exits(1);
    s.ok(&format!("{verify} --exclude /.git"));
    s.run(&format!("mkdir clone/src/.git; touch clone/src/.git/x; {verify} --exclude /.git")).exits(1);
}

#[test]
#[ignore = "needs Git; .ci/run runs it"]
fn generated_patterns_leave_out_what_git_does() {
    const NAMES: [&str; 8] = ["a", "b", "ab", "a.o", "B", "a b", "#a", "[a]"];
    // Older versions of Git read `a**/b` against their own manual, so no letter comes before `**`.
    const PARTS: [&str; 20] = [
        "a",
        "b",
        "ab",
        "*",
        "**",
        "a*",
        "*b",
        "*.o",
        "?",
        "??",
        "[ab]",
        "[!a]",
        "[^b]*",
        "[A-Z]",
        "[[:upper:]]",
        "[]a]",
        r"a\ b",
        r"\#a",
        r"\[a]",
        "?**",
    ];
    let mut state = 1u64;
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % limit
    };
    let s = Sandbox::empty();
    s.ok("git init -q --bare git; mkdir tree; touch tree/always");
    for _ in 0..300 {
        let path = s
            .path("tree")
            .join(Vec::from_iter((0..3).map(|_| NAMES[below(8)]))[below(12).saturating_sub(9)..].join("/"));
        // A name is a folder or a file, whichever comes first.
        let _ = std::fs::create_dir_all(path.parent().unwrap()).and_then(|()| std::fs::write(path, ""));
    }

    let mut outcomes = std::collections::HashSet::new();
    for _ in 0..400 {
        let mut lines = String::new();
        for _ in 0..=below(4) {
            let glob = Vec::from_iter((0..=below(3)).map(|_| PARTS[below(20)])).join("/");
            lines += &[["", "", "!", "/", "!/"][below(5)], &glob, ["", "", "/", "  "][below(4)], "\n"].concat();
        }
        s.write("lines", lines + "!/always\n");
        let by_git =
            s.ok("cd tree; git --git-dir ../git --work-tree . ls-files --others --exclude-from ../lines").stdout;
        let ours = s.ok(r#"mapfile -t lines < lines; qtesla manifest -q "${lines[@]/#/--exclude=}" tree"#).stdout;
        let paths = ours.lines().skip(1).map(|line| line.rsplitn(3, ' ').last().unwrap().replace(r"\x23", "#"));
        assert_eq!(Vec::from_iter(paths), Vec::from_iter(by_git.lines()), "{}", s.read("lines"));
        outcomes.insert(by_git);
    }
    assert!(outcomes.len() > 100, "{}", outcomes.len());
}

#[test]
fn negated_pattern_that_would_do_nothing_is_wrong_usage() {
    let s = Sandbox::with_folder();
    s.ok("touch dist/evil.log");
    let verify = |pattern: &str| format!("qtesla verify -p k.pub --exclude '*.log' --exclude '{pattern}' dist");
    for pattern in [
        " !evil.log",
        "\t!evil.log",
        "![[:alfa:]]*.log",
        "!//evil.log",
        "!a//evil.log",
        "!evil.log//",
        "!\\./evil.log",
        "![/]evil.log",
    ] {
        s.refuses(&verify(pattern), 2, "--exclude");
    }
    for pattern in ["!evil.log", "!/evil.log", "![[:alpha:]]*.log", "!**/e?il.[k-m]og", "![!.]vil\\.log"] {
        s.run(&verify(pattern)).exits(1);
    }
    for pattern in [" evil", "//evil", "[[:alfa:]]", "!logs/", "!a/**"] {
        s.ok(&verify(pattern));
    }
}

#[test]
fn pattern_that_matched_nothing_is_named() {
    let s = Sandbox::with_folder();
    for command in ["sign -k k.key", "manifest"] {
        let options = "--exclude src/arm64 --exclude 'app*' --exclude app.tgz --exclude '!nothing' dist";
        s.ok(&format!("qtesla {command} {options}")).says("'src/arm64', '!nothing' matched nothing");
        s.ok(&format!("qtesla {command} -q {options}; qtesla {command} --exclude /arm64 dist")).says_nothing();
    }
}

#[test]
fn pattern_that_starts_with_the_folders_own_path_and_matches_nothing_is_wrong_usage() {
    let s = Sandbox::with_folder();
    for command in ["sign -q -k k.key", "manifest -q"] {
        for (pattern, folder) in [
            ("dist/arm64", "dist"),
            ("dist/arm64/", "dist/"),
            ("dist/arm64", "./dist"),
            ("$PWD/dist/arm64", "$PWD/dist"),
        ] {
            s.refuses(&format!("qtesla {command} --exclude {pattern} {folder}"), 2, "so write '/arm64").prints("");
        }
    }
    s.ok("mkdir dist/dist; touch dist/dist/arm64; qtesla manifest --exclude dist/arm64 dist | cmp - dist.manifest");
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs strace; .ci/run runs it"]
fn entry_that_cannot_be_looked_for_is_neither_missing_nor_removed() {
    let s = Sandbox::with_folder();
    s.ok("rm dist/arm64/app");
    let failing_disk = "strace -f -o /dev/null -P app -e inject=%%stat:error=EIO";
    s.refuses(&format!("{failing_disk} qtesla verify -p k.pub --ignore-missing dist"), 3, "dist/arm64/app")
        .says("(os error 5)")
        .never_shows("removed");
}
