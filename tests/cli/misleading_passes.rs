//! Inputs with which an OK could mean less than it seems to.

use crate::sandbox::Sandbox;

#[test]
fn with_a_manifest_no_argument_is_verified_in_another_way() {
    let s = Sandbox::new();
    s.ok("mkdir v2; echo newer > v2/a; qtesla sign -k k.key v2");
    for other in ["a.qsig/", "docs/", "b/"] {
        s.run(&format!("qtesla verify -p k.pub --manifest v2.manifest a {other}")).exits(1).never_shows("OK");
        s.run(&format!("qtesla verify -p k.pub --manifest gone a {other}")).exits(3).never_shows("OK");
        s.refuses(&format!("qtesla verify -p k.pub --manifest v2.manifest --ignore-missing a {other}"), 2, "FOLDER");
    }
    s.run("qtesla verify -p k.pub a a.qsig/").exits(3).prints("a: OK\na.qsig/: FAILED\n");
}

#[test]
fn key_from_inside_the_folder_gets_a_warning_unless_it_is_pinned_from_outside() {
    let s = Sandbox::with_folder();
    let pin = s.fingerprint("k.pub");
    s.ok("cp k.pub dist; ln -s ../k.pub dist/link; ln -s .. dist/up; ln -s dist/k.pub inward; qtesla sign -q -k k.key dist");
    s.write("outside.toml", "public-key = 'dist/k.pub'");
    s.write("pinned.toml", format!("public-key = 'dist/k.pub'\nfingerprint = '{pin}'"));
    for trust in ["-p dist/k.pub", "-p dist", "-p dist/link", "-p dist/up/k.pub", "-p inward", "--policy outside.toml"]
    {
        s.ok(&format!("qtesla verify -q {trust} dist/")).says_once("proves nothing");
        s.ok(&format!("qtesla verify -q {trust} --fingerprint {pin} dist/; qtesla verify -q {trust} a")).says_nothing();
    }
    s.ok("cd dist; echo \"public-key = 'k.pub'\" | qtesla verify -q --policy - --manifest ../dist.manifest .")
        .says("proves nothing");
    s.ok("qtesla verify -q --policy pinned.toml dist/; qtesla verify -q -p dist/../k.pub dist/").says_nothing();
}

#[test]
fn manifest_that_can_hide_an_entry_is_not_signed_or_merged_but_still_verifies() {
    use qtesla::files::{Claims, FileDigest, FileSigner};

    let s = Sandbox::with_folder();
    let (plain, key) = (s.read("dist.manifest"), qtesla::SigningKey::from_armor(s.read("k.key"), None).unwrap());
    let signer = FileSigner::new(&key, qtesla::Randomness::Fresh);
    for hiding in [
        format!("{plain}# \x1b[1A\x1b[2K\n"),
        format!("{}\r{}\n", plain.trim_end(), " ".repeat(200)),
        format!("{plain}# \u{202e}\n"),
        format!("{}{plain}# \u{9b}2K\n", "# filler\n".repeat(3000)),
    ] {
        s.write("dist.manifest", &hiding);
        s.write("renamed", &hiding);
        for command in [
            "sign -k k.key dist.manifest",
            "sign -k k.key renamed",
            "sign -k k.key --name m -o out <(cat renamed)",
            "sign -k k.key --append dist",
            "manifest --merge dist.manifest",
        ] {
            s.refuses(&format!("qtesla {command}"), 3, "invisible character").says("line ");
        }
        let signature = signer.sign(&FileDigest::of_bytes(hiding.as_bytes()), &Claims::at(0).unwrap()).unwrap();
        s.write("dist.manifest.qsig", signature.to_armor());
        for arguments in ["dist/", "--manifest dist.manifest dist/app.tgz", "dist.manifest"] {
            s.ok(&format!("qtesla verify -q -p k.pub {arguments}")).says_once("invisible character");
        }
    }
    s.write("dist.manifest", format!("\u{feff}#\tcafé\n{plain}").replace('\n', "\r\n"));
    s.ok("qtesla sign -k k.key dist.manifest; qtesla verify -q -p k.pub dist").says_nothing();
    s.ok("qtesla sign -k k.key --name dist.manifest -o dist.manifest.qsig - < dist.manifest; qtesla verify -p k.pub dist");
}

#[test]
fn checksum_list_that_can_hide_an_entry_gets_a_warning() {
    let s = Sandbox::new();
    s.ok("sha256sum a b > SUMS; printf '# \\033[1A\\n' >> SUMS; qtesla sign -q -k k.key SUMS").says("line 3");
    s.ok("qtesla verify -q -p k.pub --checksums SUMS").says("invisible character");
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
fn checksum_lists_that_were_joined_without_a_line_end_are_refused() {
    let s = Sandbox::new();
    let ends = ["$(sha256sum a)", "$(sha256sum --tag a)", "$(sha512sum -b a)", "$(sha256sum a; echo '# made by make')"];
    for end in ends {
        for start in ["sha256sum b", "sha256sum --tag b", "sha512sum -b b"] {
            s.ok(&format!("(sha256sum k.pub; printf %s \"{end}\"; {start}) > SUMS; qtesla sign -k k.key SUMS"));
            s.refuses("qtesla verify -p k.pub --checksums SUMS --ignore-missing", 3, "SUMS: line ");
        }
    }
    s.ok(
        "name=$(sha256sum < a | cut -c 1-64); for file in $name \"$name (1).bin\" x-$name.tar; do cp a \"$file\"; done
          (sha256sum *$name*; echo \"# $name  commented-out\"; echo \"#$name  too\") > SUMS
          qtesla sign -k k.key SUMS; qtesla verify -p k.pub --checksums SUMS",
    );
}

#[test]
fn missing_entries_of_a_checksum_list_are_counted() {
    let s = Sandbox::new();
    s.ok("touch c d; sha256sum a b c d > SUMS; qtesla sign -k k.key SUMS; rm b c d");
    s.ok("qtesla verify -p k.pub --checksums SUMS --ignore-missing")
        .prints("a: OK\n")
        .says("skipped 3 missing entries (first: b)");
}

#[test]
fn fingerprint_is_revoked_after_the_end_of_a_sentence_and_only_mentioned_after_other_signs() {
    let s = Sandbox::new();
    let (ours, other) = (s.fingerprint("k.pub"), "ab".repeat(32));
    for end in ["stolen (laptop)", "stolen.", "[old]", "<a@example.org>", "stolen!", "lost?", "slower by 10x"] {
        s.write("revoked", format!("{other} {end}{ours} stolen too\n"));
        s.run("qtesla verify -p k.pub --revoked revoked a").exits(1).says("revoked");
    }
    for before in ["0x", "0X", "(0x", "key:", "key=", "(", "keys/"] {
        s.write("revoked", format!("{other}\n# replaced by {before}{ours}\n"));
        s.ok("qtesla verify -q -p k.pub --revoked revoked a").says("not revoked");
    }
}
