//! Kills, full disks, closed pipes, races and broken arithmetic.
#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::FileExt;
use std::process::{Child, Stdio};
use std::time::Duration;

use crate::sandbox::{Sandbox, program};

/// The calls by which a run changes files. Between two of them, nothing on disk changes.
const CHANGING_CALLS: [&str; 10] =
    ["open", "openat", "write", "fchmod", "fsync", "flock", "renameat", "renameat2", "rename", "exit_group"];

/// Runs `command` after `reset` once for every call in `calls` that it makes, with `fault`
/// injected into that call, and then runs `check` with the exit status.
fn inject_everywhere(
    s: &Sandbox,
    calls: &[&str],
    fault: &str,
    [reset, command]: [&str; 2],
    check: impl Fn(Option<i32>),
) {
    let mut injected = 0;
    for call in calls {
        for nth in 1.. {
            let strace = format!("strace -f -o trace -e trace=?{call} -e inject=?{call}:{fault}:when={nth}");
            let status = s.run(&format!("{reset}; {strace} {command}")).status;
            if !s.read("trace").contains("INJECTED") && !s.read("trace").contains("SIGKILL") {
                assert_eq!(status, Some(0));
                break;
            }
            check(status);
            injected += 1;
        }
    }
    assert!(injected >= calls.len().min(5), "only {injected} faults were injected");
}

/// A hybrid, since the note that others get may be lost without harm.
const KEYGEN: [&str; 2] = ["rm -f n.key n.pub .qtesla-*", "qtesla keygen --hybrid -o n"];
const APPEND: [&str; 2] = ["cp old.qsig a.qsig", "qtesla sign -k other.key --append a"];
const PASSWD: [&str; 2] = ["cp k.key p.key", "qtesla passwd -k p.key --new-passphrase-file a"];

fn with_second_signer() -> Sandbox {
    let s = Sandbox::new();
    s.ok("qtesla keygen -o other; cp a.qsig old.qsig");
    s
}

#[test]
#[ignore = "needs strace; .ci/run runs it"]
fn kill_at_any_system_call_leaves_the_old_file_or_the_new_one() {
    let s = with_second_signer();
    let kill =
        |commands, check: &str| inject_everywhere(&s, &CHANGING_CALLS, "signal=KILL", commands, |_| drop(s.ok(check)));
    kill(KEYGEN, "if [ -e n.key ]; then qtesla pubkey -k n.key -o n.pub; else test ! -e n.pub; fi");
    kill(APPEND, "cmp a.qsig old.qsig || qtesla verify -p k.pub -p other.pub --threshold 2 a");
    kill(["rm -f b.qsig", "qtesla sign -k k.key b"], "test ! -e b.qsig || qtesla verify -p k.pub b");
    // What a kill leaves of a secret under a temporary name is as private as the key.
    kill(
        PASSWD,
        "qtesla pubkey -k p.key --passphrase-file a | cmp - k.pub; find . -name '.qtesla-*.tmp' -printf '%m\n' >> modes",
    );
    s.ok("sort -u modes").prints("600\n");
}

#[test]
#[ignore = "needs strace; .ci/run runs it"]
fn full_disk_at_any_write_is_status_3_and_changes_nothing() {
    let s = with_second_signer();
    for (commands, unchanged) in [
        (APPEND, "cmp a.qsig old.qsig"),
        (PASSWD, "cmp p.key k.key"),
        (KEYGEN, "test ! -e n.key -a ! -e n.pub || grep 'write(1,.*INJECTED' trace"),
    ] {
        inject_everywhere(&s, &["write"], "error=ENOSPC", commands, |status| {
            assert_eq!(status, Some(3));
            s.ok(&format!("{unchanged}; test -z \"$(find . -name '.qtesla-*')\""));
        });
    }
}

#[test]
fn write_that_stops_halfway_changes_nothing() {
    let s = with_second_signer();
    // The secret key fits under this limit, and the public key and a signature do not.
    for command in [KEYGEN[1], APPEND[1], "qtesla sign -k k.key a", "qtesla export -o out k.key"] {
        s.refuses(&format!("ulimit -f 2; {command}"), 3, "File too large");
    }
    s.run("ulimit -f 2; qtesla export k.pub > out").exits(3).says("File too large");
}

#[test]
fn closed_pipe_is_status_3() {
    let s = Sandbox::new();
    for command in ["sign -k k.key -o - a", "verify -p k.pub a", "export k.pub", "bench -a I --iterations 1"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        // The loop outwaits any other test's child that has briefly inherited the reader.
        let script = format!("while (echo) 2> /dev/null; do :; done; qtesla {command}");
        let output = s.command(&script).stdout(writer).output().unwrap();
        assert_eq!(output.status.code(), Some(3), "{output:?}");
        assert!(String::from_utf8_lossy(&output.stderr).contains("standard output"));
    }
}

/// Waits until `/proc/PID/{file}` satisfies `is_ready`.
fn wait_for(child: &mut Child, file: &str, is_ready: impl Fn(&str) -> bool) {
    while !is_ready(&fs::read_to_string(format!("/proc/{}/{file}", child.id())).unwrap_or_default()) {
        assert!(child.try_wait().unwrap().is_none(), "it ended first");
        std::thread::sleep(Duration::from_millis(2));
    }
}

type Change<'a> = &'a dyn Fn(&File);

/// Calls `change` when `command` is well into a sparse file of this size.
fn while_reading(s: &Sandbox, command: &str, size: u64, change: Change) -> (Option<i32>, String) {
    let file = File::create(s.path("huge")).unwrap();
    file.set_len(size).unwrap();
    let mut command = s.command(&format!("exec qtesla --threads 1 {command} huge"));
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let bytes_read = |io: &str| io.split_whitespace().nth(1).and_then(|count| count.parse::<u64>().ok());
    wait_for(&mut child, "io", |io| bytes_read(io) > Some(1 << 22));
    change(&file);
    let output = child.wait_with_output().unwrap();
    (output.status.code(), String::from_utf8_lossy(&output.stderr).into_owned())
}

#[test]
#[ignore = "reads gibibytes; .ci/run runs it"]
fn file_that_changes_while_it_is_read_is_status_3() {
    let s = Sandbox::new();
    s.ok(
        "qtesla sign --raw -k k.key a; cp a.qsig huge.qsig; cp a.sig huge.sig; sha256sum a | sed 's/ a$/ huge/' > SUMS",
    );
    s.ok("qtesla sign -k k.key SUMS");
    let rewrite = |file: &File| file.write_all_at(b"x", 0).unwrap();
    let backdate = |file: &File| {
        let modified = file.metadata().unwrap().modified().unwrap();
        rewrite(file);
        file.set_modified(modified).unwrap();
    };
    for (command, size) in [
        ("sign -k k.key", 1 << 30),
        ("verify -p k.pub", 1 << 30),
        ("sign --raw -k k.key", 1 << 28),
        ("verify --raw -p k.pub", 1 << 28),
        ("verify -p k.pub --checksums SUMS", 1 << 29),
    ] {
        let changes: [(Change, _); 4] = [
            (&|file| file.set_len(1 << 20).unwrap(), "size changed"),
            (&|file| file.set_len(2 * size).unwrap(), "size changed"),
            (&rewrite, "was changed while"),
            (&backdate, "was changed while"),
        ];
        for (change, cause) in changes {
            let (status, message) = while_reading(&s, command, size, change);
            assert!(status == Some(3) && message.contains(cause), "{command}: {status:?}, {message}");
        }
    }
    s.ok("cmp a.qsig huge.qsig; cmp a.sig huge.sig");
    assert_eq!(while_reading(&s, "sign -k k.key", 1 << 30, &|_| drop(s.ok("chmod +x huge; ln huge other"))).0, Some(0));
}

#[test]
#[ignore = "reads gibibytes; .ci/run runs it"]
fn extended_attribute_that_is_set_while_a_file_is_read_is_no_change() {
    use rustix::fs::{XattrFlags, fsetxattr, setxattr};
    let s = Sandbox::new();
    if setxattr(s.path("a"), "user.probe", b"", XattrFlags::empty()).is_err() {
        return writeln!(std::io::stderr(), "NOT RUN: this file system has no extended attributes").unwrap();
    }
    s.ok("mkdir folder; touch huge; ln huge folder");
    for command in ["sign -k k.key", "verify -p k.pub", "sign --raw -k k.key", "sign -k k.key folder"] {
        let set = |file: &File| fsetxattr(file, "user.seen", command.as_bytes(), XattrFlags::empty()).unwrap();
        assert_eq!(while_reading(&s, command, 1 << 28, &set).0, Some(0), "{command}");
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn appends_at_the_same_time_lose_no_signature() {
    let s = Sandbox::new();
    s.ok("for n in $(seq 8); do qtesla keygen -a p-I -o $n; done; cat [1-8].pub > all.pub");
    s.ok("for round in $(seq 15); do
            rm a.qsig
            for n in $(seq 8); do qtesla sign -k $n.key --append a & done
            wait
            qtesla verify -p all.pub --threshold 8 a
          done");
}

#[test]
fn core_dumps_are_off_before_the_key_is_read() {
    let s = Sandbox::new();
    let mut child = s.command("ulimit -c hard; exec qtesla sign -k - a").stdin(Stdio::piped()).spawn().unwrap();
    wait_for(&mut child, "comm", |name| name == "qtesla\n");
    let is_off = |line: &str| line.split_whitespace().eq(["Max", "core", "file", "size", "0", "0", "bytes"]);
    wait_for(&mut child, "limits", |limits| limits.lines().any(is_off));
    child.stdin.take().unwrap().write_all(s.read("k.key").as_bytes()).unwrap();
    assert!(child.wait().unwrap().success());
}

/// In a copy of the binary, the product s·c returns at once, so that signing computes a wrong z.
#[test]
#[ignore = "needs objdump; .ci/run runs it"]
#[cfg(target_arch = "x86_64")]
fn corrupted_signature_is_never_written() {
    const RETURN: u8 = 0xc3;
    let (s, program) = (Sandbox::new(), program());
    let symbols = s.ok(&format!("nm {program} | grep 'portable.*sum_windows' | cut -d' ' -f3")).stdout;
    let listing = s.ok(&format!("objdump -F --disassemble={} {program}", symbols.trim())).stdout;
    let offset = listing.split("File Offset: 0x").nth(1).unwrap().split(')').next().unwrap();
    let mut binary = fs::read(program).unwrap();
    binary[usize::from_str_radix(offset, 16).unwrap()] = RETURN;
    s.write("patched", binary);
    s.ok("install patched faulty; ./faulty verify -p k.pub a");
    for options in ["a", "--append a", "--raw a", "-o - a"] {
        s.refuses(&format!("./faulty sign --backend portable -k k.key {options}"), 3, "failed its own check")
            .prints("");
    }
}
