//! A kill, a signal and a failure at each system call of signing a folder, and of `verify -o`.
#![cfg(target_os = "linux")]

use crate::sandbox::Sandbox;

struct Job {
    reset: &'static str,
    command: &'static str,
    is_old: &'static str,
    is_new: &'static str,
    /// What holds even after a kill.
    is_safe: &'static str,
}

/// In `work`, the folder has changed since it was signed.
const JOBS: [Job; 4] = [
    Job {
        reset: "cp ../dist.manifest* .",
        command: "sign -k ../k.key dist",
        is_old: "cmp dist.manifest ../dist.manifest && cmp dist.manifest.qsig ../dist.manifest.qsig",
        is_new: "qtesla verify -p ../k.pub dist",
        is_safe: "! qtesla verify -p ../k.pub --manifest dist.manifest ../dist || cmp dist.manifest ../dist.manifest",
    },
    Job {
        reset: "cp ../M* dist",
        command: "sign -k ../k.key --manifest dist/M dist",
        is_old: "cmp dist/M ../M && cmp dist/M.qsig ../M.qsig",
        is_new: "qtesla verify -p ../k.pub --manifest dist/M dist",
        is_safe: "! qtesla verify -p ../k.pub --manifest dist/M ../dist || cmp dist/M ../M",
    },
    Job {
        reset: "true",
        command: "sign -k ../k.key --append dist",
        is_old: "test ! -e dist.manifest -a ! -e dist.manifest.qsig",
        is_new: "qtesla verify -p ../k.pub dist",
        is_safe: "test ! -e dist.manifest.qsig || qtesla verify -p ../k.pub dist",
    },
    Job {
        reset: "true",
        command: "verify -q -p ../k.pub --manifest ../dist.manifest -o out ../dist/app.tgz",
        is_old: "test ! -e out",
        is_new: "cmp out ../dist/app.tgz",
        is_safe: "for file in out .qtesla-*.tmp; do test ! -e $file || cmp $file ../dist/app.tgz || exit 1; done",
    },
];

const NO_LEFTOVERS: &str = "test -z \"$(find . -name '.qtesla-*')\"";

impl Job {
    /// Runs the job once for each call on files that it makes. `run` is given the command with its
    /// strace, which injects `fault` there. `check` follows, with the exit status in `$status`.
    fn at_each_call(&self, fault: &str, run: impl Fn(&str) -> String, check: &str) {
        let s = Sandbox::with_folder();
        s.ok("qtesla sign -k k.key --manifest M dist");
        let start = format!(
            "rm -rf work trace; mkdir work; cp -RP dist work; cd work; echo new > dist/app.tgz; {}",
            self.reset
        );
        let command = format!("qtesla --threads 1 {}", self.command);
        let trace = s.ok(&format!("{start}; strace -o ../trace -e trace=%file,%desc {command}; cat ../trace")).stdout;
        // Loading the program is not ours.
        let calls: Vec<_> = trace.lines().filter_map(|line| Some(line.split_once('(')?.0)).collect();
        let first = trace.lines().position(|line| line.contains("\"../k.") && !line.starts_with("execve")).unwrap();
        assert!(calls[first..].iter().any(|call| call.starts_with("rename")), "{trace}");

        for (position, call) in calls.iter().enumerate().skip(first).filter(|(_, call)| **call != "mmap") {
            let nth = calls[..=position].iter().filter(|other| *other == call).count();
            let strace = format!("strace -D -o ../trace -e trace={call} -e inject={call}:{fault}:when={nth} {command}");
            s.ok(&format!("{start}; status=0; {} || status=$?; {check}", run(&strace)));
        }
    }
}

#[test]
#[ignore = "needs strace; .ci/run runs it"]
fn failure_leaves_the_old_files_or_the_new_ones() {
    for job in JOBS {
        let Job { is_old, is_new, .. } = job;
        let check = format!(
            "if [ $status = 0 ]; then find . -name '.qtesla-*' -delete; {is_new}; else test $status = 3; {NO_LEFTOVERS}; {is_old}; fi"
        );
        job.at_each_call("error=EIO", str::to_string, &check);
    }
}

#[test]
#[ignore = "needs strace; .ci/run runs it"]
fn signal_leaves_the_old_files_or_the_new_ones() {
    // strace would aim the signal at one thread, so it only stops the process for us.
    let stop_and_signal = |strace: &str| {
        format!(
            "{strace} & until grep -qs 'stopped by SIGSTOP' ../trace; do sleep 0.002; done; kill -TERM $!; kill -CONT $!; wait $!"
        )
    };
    for job in JOBS {
        let Job { is_old, is_new, .. } = job;
        let check = format!("test $status = 143 -o $status = 0; {NO_LEFTOVERS}; {{ {is_old}; }} || {is_new}");
        job.at_each_call("signal=STOP", stop_and_signal, &check);
    }
}

#[test]
#[ignore = "needs strace; .ci/run runs it"]
fn kill_leaves_nothing_that_verifies_wrongly_and_the_next_run_mends_it() {
    for job in JOBS {
        let Job { command, is_safe, is_new, .. } = job;
        let check = format!("test $status = 137; ({is_safe}) || exit 1; qtesla {command}; {is_new}");
        job.at_each_call("signal=KILL", str::to_string, &check);
    }
}

#[test]
#[ignore = "needs strace; .ci/run runs it"]
fn signal_between_the_two_renames_waits_for_the_second() {
    let s = Sandbox::with_folder();
    for signal in ["TERM", "USR1", "USR2", "ALRM", "XCPU", "VTALRM", "PROF", "PWR", "ABRT", "RTMAX-3"] {
        s.ok(&format!(
            "ulimit -c 0; cp dist.manifest old; echo {signal} > dist/new
             strace -D -f -o /dev/null -e inject=/^rename:delay_enter=300000 qtesla sign -k k.key dist &
             while cmp -s old dist.manifest; do sleep 0.01; done; kill -{signal} $!
             status=0; wait $! || status=$?; test $status = $((128 + $(kill -l {signal})))"
        ));
        s.ok(&format!("qtesla verify -p k.pub dist; {NO_LEFTOVERS}"));
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn signal_ends_a_write_to_a_full_pipe_and_leaves_the_old_files() {
    for command in ["sign -k k.key -o - dist", "sign -k k.key -o pipe dist", "sign -k k.key -o - a"] {
        let s = Sandbox::with_folder();
        s.ok("touch dist/new; mkfifo pipe");
        let fill_pipe = || {
            use rustix::fs::{Mode, OFlags};
            let pipe =
                rustix::fs::open(s.path("pipe"), OFlags::RDWR | OFlags::NONBLOCK | OFlags::CLOEXEC, Mode::empty());
            let pipe = pipe.unwrap();
            rustix::pipe::fcntl_setpipe_size(&pipe, 1 << 20).unwrap();
            while rustix::io::write(&pipe, &[0; 4096]).is_ok() {}
            pipe
        };
        let _full = fill_pipe();
        s.refuses(&format!("timeout --preserve-status -k 20 0.4 qtesla {command} > pipe"), 143, "");
    }
}

#[test]
#[ignore = "needs strace; .ci/run runs it"]
fn manifest_that_cannot_be_put_back_is_reported_with_its_place() {
    let s = Sandbox::with_folder();
    s.run("cp dist.manifest old; touch dist/new; strace -f -o /dev/null -e inject=/^rename:error=EIO:when=2+ qtesla sign -k k.key dist")
        .exits(3)
        .says("dist.manifest: this file was written, but the file that belongs with it was not")
        .says("dist.manifest.qsig: I")
        .says("could not be restored")
        .says("(os error 5)");
    s.ok("cmp old .qtesla-*.tmp; qtesla sign -k k.key dist; qtesla verify -p k.pub dist");
}
