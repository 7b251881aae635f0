//! Links, owners and modes: writing one file must not harm another.

use crate::sandbox::Sandbox;

#[test]
fn signing_a_link_leaves_the_signature_of_its_target_alone() {
    for sign in ["a latest", "latest a", "latest", "--append latest", "-o latest.qsig latest"] {
        for link in ["ln -s", "ln"] {
            let s = Sandbox::new();
            s.ok(&format!("{link} a latest; {link} a.qsig latest.qsig; qtesla sign -k k.key {sign}"))
                .never_shows("warning");
            s.ok("qtesla verify -p k.pub a latest");
        }
    }
}

#[test]
fn link_to_another_files_signature_is_replaced_whatever_the_names() {
    let s = Sandbox::new();
    s.ok("mkdir v2; echo new > v2/a; ln -s ../a.qsig v2/a.qsig; qtesla sign -k k.key v2/a; qtesla verify -p k.pub a v2/a");
    s.ok("mv a.qsig blob; ln -s blob a.qsig; ln -sf blob b.qsig; qtesla sign -k k.key b; qtesla verify -p k.pub a b");
    s.ok("qtesla sign --raw -k k.key a; ln -s a.sig b.sig; qtesla sign --raw -k k.key b; qtesla verify --raw -p k.pub a b");
}

#[test]
fn link_to_the_files_own_signature_stays() {
    let s = Sandbox::new();
    s.ok("mkdir store; mv a.qsig store; ln -s store/a.qsig a.qsig; echo more >> a; qtesla sign -k k.key a");
    s.ok("test -L a.qsig; qtesla verify -p k.pub -s store/a.qsig a");
}

#[test]
fn signature_that_another_file_relies_on_is_not_replaced() {
    let s = Sandbox::new();
    s.refuses("qtesla sign -k k.key -o a.qsig b", 3, "the signature of \"a\",");
    s.ok("mv a.qsig b.qsig; ln -s b.qsig a.qsig");
    s.refuses("qtesla sign -k k.key b", 3, "the signature of \"a\",");
    // A copy is nobody else's.
    s.ok("rm a.qsig; cp b.qsig a.qsig; qtesla sign -k k.key b; qtesla verify -p k.pub a b");
}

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
#[ignore = "slow; .ci/run runs it"]
fn second_name_of_a_secret_gets_a_warning() {
    let s = Sandbox::new();
    s.ok("ln k.key copy; qtesla passwd -k k.key --new-passphrase-file a").says("hard link");
    s.ok("qtesla passwd -k k.key --passphrase-file a --remove").never_shows("warning");
    s.ok("qtesla kex offer --state state -o A; qtesla kex accept -o B A; ln state again");
    s.ok("qtesla kex finish --state state B").says("hard link");
}

#[test]
fn only_copy_of_a_secret_goes_to_no_device_or_pipe() {
    let s = Sandbox::new();
    s.ok("ln -s /dev/null n.key; ln -s /dev/stdout o.key; qtesla export -o packed k.key");
    for command in ["keygen -o n", "keygen -o o", "import -o n packed", "kex offer --state /dev/null -o A"] {
        s.refuses(&format!("qtesla {command}"), 3, "not a regular file").prints("");
    }
    s.ok("qtesla export -o /dev/null k.key");
}
