//! File systems that lack a feature, and signals at the worst moment, both made with strace.
#![cfg(target_os = "linux")]

use super::locks::{NO_LEFTOVERS, lock_file_of};
use crate::sandbox::Sandbox;

const LIKE_EXFAT: &str = "-e inject=renameat2:error=EINVAL -e inject=linkat:error=EPERM";

/// A shell function that runs `qtesla` with these faults.
fn with(faults: &str) -> String {
    format!("qtesla() {{ strace -f -o /dev/null {faults} qtesla \"$@\"; }}")
}

#[test]
#[ignore = "needs strace; .ci/run runs it"]
fn files_are_written_where_links_locks_modes_or_syncing_are_not_supported() {
    let unsupported = [
        "fsync:error=EINVAL",
        "fsync:error=EOPNOTSUPP",
        "flock:error=ENOLCK",
        "flock:error=ENOSYS",
        "fchmod:error=EPERM",
    ];
    for faults in unsupported.map(|fault| format!("-e inject={fault}")).into_iter().chain([LIKE_EXFAT.into()]) {
        let (s, faulty) = (Sandbox::new(), with(&faults));
        s.ok(&format!(
            "{faulty}; qtesla keygen -o n; chmod 664 a.qsig; rm b.qsig; qtesla sign -k n.key --append a b
             qtesla passwd -k n.key --new-passphrase-file a; {NO_LEFTOVERS}
             qtesla kex offer --state state -o A; qtesla kex accept -o B A; qtesla kex finish --state state B"
        ))
        .never_shows("warning");
        s.ok("qtesla verify -p k.pub -p n.pub --threshold 2 a; qtesla verify -q -p n.pub b; stat -c %a n.key")
            .prints("a: OK\n600\n");
        s.refuses(&format!("{faulty}; qtesla pubkey -k k.key -o a"), 3, "already exists");
    }
}

#[test]
#[ignore = "needs strace; .ci/run runs it"]
fn without_hard_links_writers_at_the_same_time_lose_nothing() {
    let s = Sandbox::new();
    s.ok("for n in 1 2 3 4; do qtesla keygen -a p-I -o $n; done; cat [1-4].pub > all.pub");
    s.ok(&format!(
        "{}; for round in $(seq 10); do
           rm a.qsig; for n in 1 2 3 4; do qtesla sign -k $n.key --append a & done; wait
           qtesla verify -p all.pub --threshold 4 a
         done",
        with(LIKE_EXFAT)
    ));
}

#[test]
#[ignore = "needs strace; .ci/run runs it"]
fn real_errors_stay_fatal() {
    let s = Sandbox::new();
    s.ok("chmod 666 a.qsig");
    for (faults, command) in [
        ("-e inject=fsync:error=EIO", "sign -k k.key a"),
        ("-e inject=flock:error=EIO", "sign -k k.key a"),
        ("-e inject=fchmod:error=EIO", "sign -k k.key a"),
        ("-e inject=renameat2:error=EIO", "keygen -o n"),
        // The second is that of the folder, or of the file that takes a reserved name.
        ("-e inject=fsync:error=EIO:when=2", "keygen -o n"),
        (&format!("{LIKE_EXFAT} -e inject=fsync:error=EIO:when=2"), "keygen -o n"),
    ] {
        s.refuses(&format!("{}; umask 22; qtesla {command}", with(faults)), 3, "(os error 5)");
    }
}

#[test]
#[ignore = "needs strace; .ci/run runs it"]
fn deletion_of_the_state_is_synced_before_the_key_is_shown() {
    let s = Sandbox::empty();
    s.ok("qtesla kex offer --state state -o A; qtesla kex accept -o B A");
    s.ok("strace -o trace -e trace=?unlink,unlinkat,fsync,write qtesla kex finish --state state B");
    s.ok("grep -v .qtesla- trace | grep -oE '^(unlink|fsync|write)'").prints("unlink\nfsync\nwrite\n");
}

#[test]
#[ignore = "needs strace; .ci/run runs it"]
fn signal_during_a_write_ends_the_run_and_leaves_no_temporary_file() {
    let s = Sandbox::new();
    s.ok("qtesla passwd -k k.key --new-passphrase-file a; touch $(seq 40)");
    for (signal, status) in [("INT", 130), ("TERM", 143), ("HUP", 129)] {
        for command in ["passwd -k p.key --remove --passphrase-file a", "keygen -o n", "sign -k n.key $(seq 40)"] {
            // Each sync is slow, and the signal goes to the whole process during the first.
            // Under `nohup` or in the background, the tests inherit some signals as ignored.
            s.run(&format!(
                "set -m; cp k.key p.key; {}
                 env --default-signal strace -D -f -o /dev/null -e inject=fsync:delay_enter=200000 qtesla {command} &
                 until compgen -G '.qtesla-*.tmp'; do sleep 0.01; done; kill -{signal} $!; wait $!",
                if command.starts_with("keygen") { "rm -f n.*" } else { "" }
            ))
            .exits(status);
            s.ok(&format!("{NO_LEFTOVERS}; qtesla pubkey -k p.key --passphrase-file a | cmp - k.pub"));
        }
        s.ok("qtesla pubkey -k n.key | cmp - n.pub");
    }
}

#[test]
#[ignore = "needs strace; .ci/run runs it"]
fn sync_that_is_not_supported_is_tried_again_in_the_plain_way() {
    let s = Sandbox::new();
    s.ok("strace -f -o trace -e trace=fsync -e inject=fsync:error=EOPNOTSUPP:when=1 qtesla sign -k k.key a");
    s.ok("grep -c 'fsync.* = 0' trace").prints("1\n");
}

#[test]
#[ignore = "needs strace; .ci/run runs it"]
fn stale_nfs_handle_is_retried() {
    let s = Sandbox::new();
    s.ok("qtesla keygen -o n");
    for fault in ["flock:error=ESTALE:when=1", "/^rename:error=ESTALE:when=1"] {
        s.ok(&format!(
            "qtesla sign -k k.key a; {}; qtesla sign -k n.key --append a",
            with(&format!("-e inject={fault}"))
        ));
        s.ok(&format!("qtesla verify -p k.pub -p n.pub --threshold 2 a; {NO_LEFTOVERS}"));
    }
}

/// On NFS, `flock` fails like this if another writer has replaced the new lock file in the meantime.
#[test]
#[ignore = "needs strace; .ci/run runs it"]
fn writer_whose_lock_file_was_replaced_waits_for_the_new_one() {
    let s = Sandbox::new();
    let lock = lock_file_of("a.qsig");
    let slow_and_stale = with("-e inject=flock:error=ESTALE:delay_enter=2s:when=1");
    s.ok(&format!(
        "{slow_and_stale}; cp a.qsig before; qtesla sign -k k.key a 2> log &
         until test -e {lock}; do sleep 0.01; done
         exec 9> other; flock 9; mv other {lock}
         until grep -qs waiting log || ! cmp -s a.qsig before; do sleep 0.01; done; cmp a.qsig before
         exec 9>&-; wait $!; qtesla verify -p k.pub a; {NO_LEFTOVERS}"
    ));
}

/// As on SMB, the rename fails and the file that it was to replace is gone.
#[test]
#[ignore = "needs strace; .ci/run runs it"]
fn rename_that_loses_the_old_file_keeps_the_last_copy_and_says_where() {
    for (command, target, nth, check) in [
        ("passwd -k k.key --remove", "k.key", 1, "qtesla pubkey -k k.key | cmp - k.pub"),
        ("sign -k k.key --append a", "a.qsig", 1, "qtesla verify -p k.pub a"),
        ("sign -k k.key dist", "dist.manifest", 1, "rm dist/new; qtesla verify -p k.pub dist"),
        ("sign -k k.key dist", "dist.manifest.qsig", 2, "qtesla verify -p k.pub dist"),
    ] {
        let s = Sandbox::with_folder();
        s.run(&format!(
            "touch dist/new trace
             strace -f -o trace -e trace=/^rename -e inject=/^rename:error=EIO:delay_enter=500000:when={nth}+ \\
               qtesla {command} 2> message &
             until grep -q 'rename.*\"{target}\"' trace; do sleep 0.01; done; rm {target}; wait $!"
        ))
        .exits(3);
        s.ok(&format!("mv \"$(grep -oE '[.]qtesla-[[:alnum:]]+[.]tmp' message)\" {target}; {check}; {NO_LEFTOVERS}"));
    }
}

#[test]
#[ignore = "needs strace; .ci/run runs it"]
fn listing_a_folder_leaves_the_temporary_file_of_a_signer_at_work() {
    let s = Sandbox::with_folder();
    s.ok("qtesla manifest -o dist/m dist; qtesla sign -k k.key dist/m
          strace -f -o /dev/null -e inject=/^rename:delay_enter=700000 qtesla sign -k k.key dist/m &
          until compgen -G 'dist/.qtesla-*.tmp'; do sleep 0.01; done; qtesla manifest -o dist/m dist; wait $!");
    s.ok(&format!("qtesla verify -p k.pub --manifest dist/m dist; {NO_LEFTOVERS}"));
}

/// As on NFS, the rename happens and is reported as failed. Here the test does it while strace delays the call.
#[test]
#[ignore = "needs strace; .ci/run runs it"]
fn rename_that_worked_but_reports_an_error_counts() {
    for (command, target, nth, check) in [
        ("passwd -k k.key --new-passphrase-file a", "k.key", 1, "qtesla inspect k.key | grep 'encrypted: yes'"),
        ("keygen -o n", "n.key", 1, "qtesla pubkey -k n.key | cmp - n.pub"),
        ("sign -k k.key dist", "dist.manifest", 1, "qtesla verify -p k.pub dist"),
        ("sign -k k.key dist", "dist.manifest.qsig", 2, "qtesla verify -p k.pub dist"),
    ] {
        Sandbox::with_folder().ok(&format!(
            "echo X86 > dist/amd64/app; touch trace
             strace -f -o trace -e trace=/^rename -e inject=/^rename:error=ENOENT:delay_enter=500000:when={nth} qtesla {command} &
             until grep -q 'rename.*\"{target}\"' trace; do sleep 0.01; done
             mv $(grep '\"{target}\"' trace | grep -oE '[.]qtesla-[[:alnum:]]+[.]tmp') {target}
             wait $!; {check}; {NO_LEFTOVERS}"
        ));
    }
}
