//! A message must name the cause.

use crate::sandbox::{Sandbox, at};

#[test]
fn file_without_a_whole_block_says_so() {
    let s = Sandbox::new();
    s.ok("echo '<html>404</html>' > page; : > empty; head -n 3 k.pub > start; tail -n 3 k.pub > end; cat start k.pub > first");
    let (no_start, no_end) = ("found no -----BEGIN", "has no END line");
    for (file, cause) in
        [("page", no_start), ("empty", no_start), ("start", no_end), ("end", no_start), ("first", no_end)]
    {
        s.refuses(&format!("qtesla verify -p {file} a"), 3, cause).says(file);
    }
    s.refuses("qtesla verify -p page a", 3, "web page");
    s.refuses("qtesla verify -p b a", 3, "found no -----BEGIN").never_shows("web page");
    s.refuses("qtesla verify -p <(sed 's/QTESLA/PGP/' k.pub) a", 3, "PGP PUBLIC KEY");
}

#[test]
fn damaged_block_names_the_damage() {
    let s = Sandbox::new();
    for (file, command) in [
        ("k.key", "qtesla sign -k bad a"),
        ("k.pub", "qtesla verify -p bad a"),
        ("a.qsig", "qtesla verify -p k.pub -s bad a"),
    ] {
        for (edit, cause) in
            [("3s/^/> /", "line 3 has '>'"), ("2s/.//", "not valid base64"), ("2s/$/=/", "after its padding")]
        {
            s.ok(&format!("sed '{edit}' {file} > bad"));
            s.refuses(command, 3, cause);
        }
        s.edit_body(file, "bad", |body| body.push(0));
        s.refuses(command, 3, "left over");
        s.edit_body(file, "bad", |body| body.truncate(body.len() - 1));
        s.refuses(command, 3, "bytes missing");
    }
}

#[test]
fn newer_format_is_skipped_and_suggests_a_newer_release_when_alone() {
    let s = Sandbox::new();
    for place in [0, at::ALGORITHM] {
        for file in ["k.key", "k.pub", "a.qsig"] {
            s.edit_body(file, &format!("new-{file}"), |body| body[place] += 1);
        }
        for command in
            ["sign -k new-k.key a", "verify -p new-k.pub a", "verify -p k.pub -s new-a.qsig a", "inspect new-k.pub"]
        {
            s.refuses(&format!("qtesla {command}"), 3, "newer release").says("new-");
        }
        s.ok("qtesla verify -p <(cat new-k.pub k.pub) -s <(cat new-a.qsig a.qsig) a");
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn missing_secrets_name_their_variables() {
    let s = Sandbox::new();
    s.ok("QTESLA_PASSPHRASE=x qtesla keygen --encrypt -o e; qtesla inspect e.key");
    s.refuses("echo x | qtesla sign -k e.key a", 3, "QTESLA_PASSPHRASE");
    s.refuses("qtesla keygen --encrypt -o f", 3, "QTESLA_PASSPHRASE");
    s.refuses("QTESLA_SECRET_KEY= qtesla sign a", 2, "QTESLA_SECRET_KEY is set but empty");
    s.refuses("qtesla sign a", 2, "QTESLA_SECRET_KEY");
    s.edit_body("e.key", "altered.key", |body| body[at::FINGERPRINT] ^= 1);
    s.refuses("QTESLA_PASSPHRASE=x qtesla sign -k altered.key a", 3, "wrong passphrase, or the key was altered");
}

#[test]
fn signature_from_another_key_shows_both_fingerprints() {
    let s = Sandbox::new();
    s.ok("qtesla keygen -o other");
    s.refuses("qtesla verify -p other.pub a", 1, &s.fingerprint("k.pub"))
        .says(&s.fingerprint("other.pub"))
        .says("qtesla: a: ");
}

#[test]
fn missing_signature_is_status_3() {
    Sandbox::new().run("rm a.qsig; qtesla verify -p k.pub a").exits(3).says("a.qsig").prints("a: FAILED\n");
}

#[test]
fn wrong_usage_is_status_2_and_writes_nothing() {
    let s = Sandbox::new();
    for (command, cause) in [
        ("", "Usage"),
        ("keygen -a p-IV", "the closest names are qTESLA-p-I, qTESLA-p-III,"),
        ("keygen -a TESLA-416 --hybrid", "Ed25519"),
        ("sign -k k.key", "FILE"),
        ("sign -k k.key -o x a b", "exactly one"),
        ("sign -k k.key --name x a b", "exactly one"),
        ("sign -k k.key --name dist/x a", "--name"),
        ("sign -k k.key --raw --comment x a", "--comment"),
        ("sign -k k.key --threads 0 a", "--threads"),
        ("sign -k k.key --backend sse a", "portable"),
        (if cfg!(target_arch = "x86_64") { "params --backend NEON" } else { "params --backend AVX2" }, "cannot run"),
        ("verify -p k.pub", "FILE"),
        ("verify -p k.pub -", "-s"),
        ("verify -p k.pub -s a.qsig a b", "exactly one"),
        ("verify -p k.pub --threshold 0 a", "--threshold"),
        ("verify -p k.pub --name '' a", "--name"),
        ("verify -p k.pub --name a --any-name a", "--any-name"),
        ("verify -p k.pub --raw --threshold 1 a", "--threshold"),
        ("verify -p k.pub --ignore-missing a", "--ignore-missing"),
        ("bench --iterations 0", "--iterations"),
    ] {
        s.refuses(&format!("qtesla {command}"), 2, cause).prints("");
    }
    for time in ["-1", "yesterday", "1.5"] {
        s.refuses(&format!("SOURCE_DATE_EPOCH={time} qtesla sign -k k.key a"), 2, "SOURCE_DATE_EPOCH");
    }
}

#[test]
fn changed_file_is_not_blamed_on_the_key_unless_the_signature_names_none() {
    let s = Sandbox::new();
    s.ok("qtesla sign --raw -k k.key a; echo x >> a");
    s.refuses("qtesla verify -p k.pub a", 1, "was changed").never_shows("key");
    s.refuses("qtesla verify --raw -p k.pub a", 1, "or a different key made");
}

#[test]
fn empty_download_is_called_empty() {
    let s = Sandbox::new();
    s.ok("qtesla sign --raw -k k.key a; sha256sum a > SUMS; qtesla sign -k k.key SUMS; : > a");
    for options in [
        "-s a.qsig -",
        "--name a -s a.qsig -",
        "a",
        "--raw -s a.sig -",
        "--checksums SUMS",
        "--checksums - -s SUMS.qsig",
    ] {
        s.refuses(&format!("false | qtesla verify -p k.pub {options}"), 1, "the file is empty").never_shows("changed");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn file_that_does_not_know_its_size_is_to_be_piped() {
    let s = Sandbox::new();
    for command in ["sign -k k.key -o out", "sign --raw -k k.key -o out", "verify -p k.pub -s a.qsig", "inspect"] {
        s.refuses(&format!("qtesla {command} /proc/version"), 3, "pipe it").never_shows("changed");
    }
}

#[test]
fn names_that_github_would_change_get_one_warning() {
    let s = Sandbox::new();
    let ran = s
        .ok("mkdir 'a folder'; cd 'a folder'; touch 'My App 1.0~rc1.dmg' .hidden é; qtesla sign -k ../k.key My* .h* é");
    assert_eq!(
        ran.says("GitHub would rename \"My App 1.0~rc1.dmg\" (and 2 more)").stderr.matches("warning").count(),
        1
    );
    s.ok("qtesla sign -k k.key --name 'a b' a").says("GitHub");
    s.ok("touch 'a folder/App_1.0+x-y.dmg'; qtesla sign -k k.key 'a folder'/App*; qtesla sign --raw -k k.key 'a folder/é'")
        .never_shows("warning");
}

#[test]
fn signature_without_a_name_is_pointed_out_by_both_commands() {
    let s = Sandbox::new();
    s.ok("cat a | qtesla sign -k k.key -o a.qsig -").says("--name");
    s.ok("qtesla verify -p k.pub a").says("any name").prints("a: OK\n");
    s.ok("qtesla verify -q -p k.pub a; qtesla verify -p k.pub b; cat a | qtesla sign -k k.key --name a -")
        .never_shows("any name");
}

#[test]
fn of_many_trusted_keys_a_few_are_shown() {
    let s = Sandbox::new();
    let key = |seed| qtesla::SigningKey::from_seed("I".parse().unwrap(), &[seed; 32]).verifying_key().to_armor();
    s.write("many.pub", (0..200).map(key).collect::<String>());
    for pin in [String::new(), format!("--fingerprint {}", s.fingerprint("k.pub"))] {
        assert!(s.refuses(&format!("qtesla verify -p many.pub {pin} a"), 1, "and 197 more").stderr.len() < 400);
    }
}

#[test]
fn no_part_of_an_argument_forges_a_line_of_a_usage_error() {
    let s = Sandbox::new();
    for option in ["--threshold=", "--backend=", "--fingerprint=", "--json=", "--", "-", "-q"] {
        let ran = s.refuses(&format!(r"qtesla verify -p k.pub a $'{option}\napp: OK\n'"), 2, "error");
        assert!(!ran.stderr.lines().any(|line| line.starts_with(['a', '\''])), "{ran:?}");
    }
}
