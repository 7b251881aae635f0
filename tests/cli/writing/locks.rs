//! Lock files, and what a killed writer leaves behind.
#![cfg(target_os = "linux")]

use crate::sandbox::Sandbox;

pub const NO_LEFTOVERS: &str = "test -z \"$(find . -name '.qtesla-*')\"";
const KILLED: &str = "! strace -f -o /dev/null -e inject=/^rename:signal=KILL";
const WITHOUT_FLOCK: &str = "strace -f -o /dev/null -e inject=flock:error=ENOLCK";

pub fn lock_file_of(name: &str) -> String {
    use sha3::Digest;
    format!(".qtesla-{}.lock", hex::encode(&sha3::Sha3_256::digest(name.to_lowercase())[..8]))
}

#[test]
fn lock_file_is_waited_for_while_it_is_locked_and_removed_when_it_is_left_over() {
    let s = Sandbox::new();
    let lock = lock_file_of("a.qsig");
    s.ok(&format!(
        "exec 9> {lock}; flock 9; rm a.qsig; qtesla sign -k k.key a 2> log 9>&- &
         until grep -qs 'waiting .* a.qsig' log; do sleep 0.01; done; test ! -e a.qsig
         exec 9>&-; wait $!; qtesla verify -p k.pub a; {NO_LEFTOVERS}"
    ));
    // These two names have one lock.
    s.ok("mkdir folder; touch folder/x; timeout 20 qtesla sign -k k.key --manifest M -o m folder");
    s.ok("timeout 20 flock a.qsig qtesla sign -k k.key a").says_nothing();
}

#[test]
fn signal_ends_the_wait_for_a_lock_unless_it_is_ignored() {
    let s = Sandbox::new();
    let waiting = format!(
        "exec 9> {}; flock 9; qtesla sign -k k.key a 2> log 9<&- &
         timeout 20 sh -c 'until grep -q \"waiting .* a.qsig\" log; do sleep 0.01; done'",
        lock_file_of("a.qsig")
    );
    s.run(&format!("{waiting}; kill $!; wait $!")).exits(143);
    s.ok(&format!("rm log; trap '' HUP; {waiting}; kill -HUP $!; sleep 0.1; flock -u 9; wait $!"));
}

#[test]
fn taking_over_a_lock_changes_none_of_its_other_names() {
    let s = Sandbox::new();
    let lock = lock_file_of("a.qsig");
    s.ok(&format!(
        "mkdir d; cp a d; touch empty; ln empty d/{lock}; cp -al d snap
         qtesla sign -k k.key d/a; qtesla sign -k k.key snap/a; test ! -s empty; {NO_LEFTOVERS}"
    ));
}

/// Whichever lock is busy, the signer must not hold the other one in both orders of its outputs.
#[test]
fn locks_are_taken_in_one_order() {
    let s = Sandbox::with_folder();
    let holds_other_while_waiting = |busy: &str, other: &str, [manifest, signature]: [&str; 2]| {
        let (lock, other) = (lock_file_of(busy), lock_file_of(other));
        let ran = s.ok(&format!(
            "rm -f A B log; exec 9> {lock}; flock 9
             qtesla sign -k k.key --manifest {manifest} -o {signature} dist 2> log 9>&- &
             until grep -qs waiting log; do sleep 0.01; done; find . -name {other}
             exec 9>&-; wait $!; qtesla verify -q -p k.pub --manifest {manifest} -s {signature} dist; {NO_LEFTOVERS}"
        ));
        !ran.stdout.is_empty()
    };
    assert!(!(holds_other_while_waiting("B", "A", ["A", "B"]) & holds_other_while_waiting("A", "B", ["B", "A"])));
}

#[test]
#[ignore = "needs strace; .ci/run runs it"]
fn without_flock_writers_at_the_same_time_lose_nothing() {
    let s = Sandbox::new();
    s.ok("for n in $(seq 6); do qtesla keygen -a p-I -o $n; done; cat k.pub [1-6].pub > all.pub; cp a.qsig first");
    s.ok(&format!(
        "for round in $(seq 5); do
           cp first a.qsig
           for n in $(seq 6); do {WITHOUT_FLOCK} -e inject=fsync:delay_enter=20ms qtesla sign -k $n.key --append a & done
           wait; qtesla verify -p all.pub --threshold 7 a; {NO_LEFTOVERS}
         done"
    ));
}

#[test]
#[ignore = "needs strace; .ci/run runs it"]
fn lock_whose_holder_may_be_alive_is_named_and_not_taken_over() {
    let s = Sandbox::new();
    // Only the holder of the first lacks `flock`, and only the next writer of the second.
    s.ok(&format!("{KILLED} -e inject=flock:error=ENOLCK qtesla sign -k k.key a; {KILLED} qtesla sign -k k.key b"));
    let both = format!("qtesla sign -k k.key a & ! {WITHOUT_FLOCK} qtesla sign -k k.key b; wait $!");
    s.refuses(&both, 3, &lock_file_of("a.qsig")).says(&lock_file_of("b.qsig")).says("delete it if no other");
    s.ok(&format!("rm .qtesla-*.lock; qtesla sign -k k.key a b; {NO_LEFTOVERS}"));
}

#[test]
#[ignore = "needs strace; .ci/run runs it"]
fn next_writer_removes_what_a_killed_one_left() {
    let s = Sandbox::with_folder();
    s.ok("qtesla passwd -k k.key --new-passphrase-file a; qtesla keygen -o plain; touch dist/new");
    for (killed, next) in [
        ("passwd -k k.key --passphrase-file a --remove", "passwd -k k.key --passphrase-file a --new-passphrase-file b"),
        ("sign -k plain.key -o out a", "sign -k plain.key -o out a"),
        ("sign -k plain.key --manifest dist/M dist", "sign -k plain.key --manifest dist/M dist"),
        ("verify -p k.pub -o copy a", "verify -p k.pub -o copy b"),
    ] {
        s.ok(&format!(
            "{KILLED} qtesla {killed}; find . -name '.qtesla-*.tmp' | grep .; qtesla {next}; {NO_LEFTOVERS}"
        ));
    }
}

#[test]
#[ignore = "needs strace; .ci/run runs it"]
fn leftover_that_may_be_the_only_copy_of_a_key_is_named_and_kept() {
    let s = Sandbox::new();
    let leftover =
        s.ok(&format!("{KILLED} qtesla passwd -k k.key --remove; rm k.key .qtesla-*.lock; ls .qtesla-*")).stdout;
    for command in ["keygen -o k", "passwd -k k.key --remove", "sign -k k.key a", "export -o k.key k.pub"] {
        s.refuses(&format!("qtesla {command}"), 3, leftover.trim()).says("only copy");
    }
    s.ok("mv .qtesla-* k.key; qtesla sign -k k.key a; qtesla verify -p k.pub a");
}

#[test]
fn passwd_removes_a_copy_of_the_key_under_any_temporary_name() {
    let leftover = lock_file_of("k.key").replace(".lock", "Ab3xYz.tmp");
    Sandbox::new().ok(&format!("cp k.key {leftover}; qtesla passwd -k k.key --remove; {NO_LEFTOVERS}"));
}
