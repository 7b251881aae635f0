//! Who may read and write an output.
#![cfg(target_os = "linux")]

use crate::sandbox::Sandbox;

const REPLACE: &str = "qtesla verify -q -p k.pub --replace -o installed a";

#[test]
fn copy_has_no_more_readers_than_its_source() {
    let s = Sandbox::new();
    for (source, umask, copy) in
        [("600", "022", "600"), ("640", "0", "640"), ("755", "022", "644"), ("644", "077", "600")]
    {
        s.ok(&format!(
            "rm -f out; chmod {source} a; umask {umask}; qtesla verify -q -p k.pub -o out a; stat -c %a out"
        ))
        .prints(&format!("{copy}\n"));
    }
}

#[test]
#[ignore = "needs setfacl; .ci/run runs it"]
fn replaced_file_keeps_its_acl_and_gets_none_from_its_folder() {
    let s = Sandbox::new();
    s.ok("echo old > installed");
    for (file, command) in [("installed", REPLACE), ("a.qsig", "qtesla sign -k k.key a")] {
        for change in [format!("setfacl -m u:1234:rw,g::-,o::- {file}"), format!("setfacl -b {file}; chmod 660 {file}")]
        {
            let before = s.ok(&format!("setfacl -dm u:4321:rw .; {change}; getfacl -n {file}")).stdout;
            s.ok(&format!("{command}; getfacl -n {file}")).prints(&before);
        }
    }
    s.ok("setfacl -m u:1234:r k.key; qtesla passwd -k k.key --remove; qtesla keygen -o n > /dev/null; stat -c %a k.key n.key")
        .prints("600\n600\n");
    s.ok("chmod 600 b; setfacl -m u:1234:r b; qtesla verify -q -p k.pub -o out b; stat -c %a out").prints("600\n");
}

#[test]
#[ignore = "needs setfacl and strace; .ci/run runs it"]
fn access_never_widens_if_the_acl_or_the_group_cannot_be_kept() {
    let s = Sandbox::new();
    let faulty = |fault: &str| format!("strace -f -o /dev/null -e inject={fault} {REPLACE}");
    s.ok(&format!(
        "echo old > installed; chmod 754 installed; setfacl -m u:1234:rwx,u:4321:- installed; {}; stat -c %a installed",
        faulty("fsetxattr:error=EOPNOTSUPP")
    ))
    .prints("700\n");
    if !rustix::process::geteuid().is_root() {
        return eprintln!("NOT RUN: only root can give a file to another group");
    }
    let in_own_group = faulty("fchown:error=EPERM");
    s.ok(&format!("chgrp 5678 installed; chmod 774 installed; {in_own_group}; stat -c %a installed")).prints("744\n");
    s.ok(&format!(
        "chgrp 5678 installed; setfacl -m u:1234:rw,g::rw,o::- installed; {in_own_group}; getfacl -cn installed"
    ))
    .prints("user::rwx\nuser:1234:rw-\ngroup::---\nmask::rw-\nother::---\n\n");
}
