//! File systems that lack a feature, and signals at the worst moment, both made with strace.
#![cfg(target_os = "linux")]

use crate::sandbox::Sandbox;

const LIKE_EXFAT: &str = "-e inject=renameat2:error=EINVAL -e inject=linkat:error=EPERM";
const NO_LEFTOVERS: &str = "test -z \"$(find . -name '.qtesla-*')\"";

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
fn mode_that_a_secret_could_not_get_is_a_warning() {
    let script =
        format!("{}; chmod 400 k.key; qtesla passwd -k k.key --remove", with("-e inject=fchmod:error=EOPNOTSUPP"));
    Sandbox::new().ok(&script).says("mode 0600, not 0400");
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
    s.ok("grep -oE '^(unlink|fsync|write)' trace").prints("unlink\nfsync\nwrite\n");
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
                 while {NO_LEFTOVERS}; do sleep 0.01; done; kill -{signal} $!; wait $!",
                if command.starts_with("keygen") { "rm -f n.*" } else { "" }
            ))
            .exits(status);
            s.ok(&format!("{NO_LEFTOVERS}; qtesla pubkey -k p.key --passphrase-file a | cmp - k.pub"));
        }
        s.ok("qtesla pubkey -k n.key | cmp - n.pub");
    }
}
