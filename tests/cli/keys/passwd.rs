//! `qtesla passwd`.

use crate::sandbox::Sandbox;

#[test]
#[ignore = "slow; .ci/run runs it"]
fn passwd_keeps_the_mode() {
    let s = Sandbox::new();
    for mode in ["400", "640"] {
        s.ok(&format!("cp k.key {mode}; chmod {mode} {mode}; qtesla passwd -k {mode} --new-passphrase-file a"));
        s.ok(&format!("find {mode} -perm {mode}")).prints(&format!("{mode}\n"));
    }
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "slow; .ci/run runs it"]
fn passwd_keeps_the_owner_whether_root_or_that_user_runs_it() {
    if !rustix::process::geteuid().is_root() {
        return eprintln!("NOT RUN: only root can give a file to another user");
    }
    let s = Sandbox::new();
    s.ok("chmod 777 .; cp $(which qtesla) tool; chown 1234:5678 k.key; chmod 400 k.key");
    s.ok("qtesla passwd -k k.key --new-passphrase-file a; stat -c '%u:%g %a' k.key").prints("1234:5678 400\n");
    let as_user = |user: u32| format!("setpriv --reuid {user} --regid 5678 --clear-groups ./tool passwd -k k.key");
    s.ok(&format!("{} --passphrase-file a --remove; stat -c '%u:%g %a' k.key", as_user(1234)))
        .prints("1234:5678 400\n");
    s.ok("chmod 660 k.key");
    s.refuses(&format!("{} --remove", as_user(4321)), 3, "belongs to another user");
    s.ok(": > out; chown 1234 out; qtesla export -o out k.key; stat -c '%u %a' out").prints("0 600\n");
}

#[test]
fn secret_with_a_second_name_is_refused() {
    let s = Sandbox::new();
    s.ok("ln k.key copy; qtesla kex offer --state state -o A; qtesla kex accept -o B A; ln state again");
    s.refuses("qtesla passwd -k k.key --new-passphrase-file a", 3, "another hard link");
    s.refuses("qtesla kex finish --state state B", 3, "another hard link").prints("");
}

#[test]
fn file_with_another_secret_is_not_rewritten() {
    let s = Sandbox::new();
    for other in [
        "qtesla export --format pem -o - k.key",
        "qtesla export --format pem -o - k.key | sed 's/^/# /'",
        "qtesla export --format hex -o - k.key",
        "qtesla export --format der -o - k.key",
        "qtesla export -o - k.key | head -c 32 | base64",
        "sed 's/^/# /' k.key",
    ] {
        s.ok(&format!("(cat k.key; {other}) > after; ({other}; echo; cat k.key) > before"));
        for file in ["after", "before"] {
            s.refuses(&format!("qtesla passwd -k {file} --new-passphrase-file a"), 3, "the file also contains");
        }
    }
    s.ok(&format!("(echo '# {}'; cat k.key k.pub) > both; qtesla passwd -k both --remove", s.fingerprint("k.pub")));
}

#[test]
fn key_without_its_passphrase_is_for_its_owner_alone() {
    let s = Sandbox::new();
    for (before, after) in [("666", "600"), ("640", "600"), ("444", "400")] {
        s.ok(&format!("chmod {before} k.key; qtesla passwd -k k.key --remove; find k.key -perm {after}"))
            .prints("k.key\n");
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn passwd_keeps_the_key_its_link_and_the_text_around_it() {
    let s = Sandbox::new();
    s.ok("(echo before; cat k.key; echo after) > real.key; cp real.key first; ln -s real.key link.key; echo one > 1; echo two > 2");
    s.ok("qtesla passwd -k link.key --new-passphrase-file 1");
    s.refuses("qtesla passwd -k link.key --passphrase-file 2 --remove", 3, "wrong passphrase");
    s.refuses("QTESLA_PASSPHRASE=one qtesla passwd -k link.key", 3, "--new-passphrase-file");
    s.ok("QTESLA_PASSPHRASE=one qtesla passwd -k link.key --new-passphrase-file 2");
    s.ok("QTESLA_PASSPHRASE=one qtesla passwd -k link.key --passphrase-file 2 --remove; test -L link.key; cmp real.key first");
}
