//! The number of threads changes no file that is written and no line that is printed.

use std::fs;

use crate::sandbox::Sandbox;

/// `dist` has 150 files in 15 folders, from empty ones to a few of some megabytes.
fn with_mixed_sizes() -> Sandbox {
    let s = Sandbox::new();
    for number in 0..150 {
        let size = match number % 30 {
            7 => 2_000_000 + number,
            1 | 12 | 13 => 4000 * number,
            _ => 90 * number,
        };
        let folder = format!("dist/{:02}", number / 10);
        fs::create_dir_all(s.path(&folder)).unwrap();
        s.write(&format!("{folder}/{number:03}.bin"), Vec::from_iter((0..size).map(|i| (i % 251 + number) as u8)));
    }
    s
}

/// Runs `script`, in which `$THREADS` is the option, in every setting. All must print the same, which is returned.
fn same_on_any_threads(s: &Sandbox, script: &str) -> String {
    let run = |limit: &str, threads: usize| {
        s.ok(&format!(
            "{limit}; export SOURCE_DATE_EPOCH=1700000000; THREADS='--threads {threads}'; exec 2>&1\n{script}"
        ))
    };
    let expected = run("true", 1).stdout;
    for (limit, threads) in [("true", 2), ("true", 16), ("true", 64), ("ulimit -n 64", 16), ("ulimit -n 64", 64)] {
        run(limit, threads).prints(&expected);
    }
    expected
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn manifests_and_signatures_are_the_same_on_any_number_of_threads() {
    let printed = same_on_any_threads(
        &with_mixed_sizes(),
        "qtesla sign $THREADS -k k.key --deterministic dist
         qtesla sign $THREADS -k k.key --deterministic --json dist/*/*.bin
         cat dist.manifest dist.manifest.qsig; cksum dist/*/*.qsig
         rm dist.manifest* dist/*/*.qsig",
    );
    assert_eq!(printed.lines().filter(|line| line.starts_with("00/") || line.starts_with("14/")).count(), 20);
    assert_eq!(printed.lines().filter(|line| line.ends_with(".bin.qsig")).count(), 150);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn verdicts_come_in_the_same_order_on_any_number_of_threads() {
    let s = with_mixed_sizes();
    s.ok("sha256sum dist/*/*.bin > SUMS; qtesla sign -k k.key dist SUMS; qtesla sign -k k.key dist/*/*.bin");
    let changed = ["dist/00/003.bin", "dist/03/037.bin", "dist/13/132.bin"];
    for name in changed {
        let mut content = fs::read(s.path(name)).unwrap();
        *content.last_mut().unwrap() ^= 1;
        s.write(name, content);
    }
    let verdict = |number: usize| {
        let name = format!("dist/{:02}/{number:03}.bin", number / 10);
        format!("{name}: {}", if changed.contains(&&*name) { "FAILED" } else { "OK" })
    };
    let verify = |arguments| {
        same_on_any_threads(&s, &format!("qtesla verify $THREADS -p k.pub {arguments} || echo \"status $?\""))
    };

    for arguments in ["dist/*/*.bin", "--manifest dist.manifest dist/*/*.bin", "--checksums SUMS"] {
        let printed = verify(arguments);
        let verdicts = printed.lines().filter(|line| line.ends_with(": OK") || line.ends_with(": FAILED"));
        assert_eq!(Vec::from_iter(verdicts), Vec::from_iter((0..150).map(verdict)), "{arguments}");
        assert!(printed.ends_with("status 1\n"), "{printed}");
    }
    let printed = verify("--exclude '*.qsig' dist");
    let positions = changed.map(|name| printed.find(name).expect(name));
    assert!(positions.is_sorted() && printed.ends_with("status 1\n"), "{printed}");
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs strace; .ci/run runs it"]
fn one_small_file_or_folder_starts_no_thread() {
    let s = Sandbox::with_folder();
    s.ok("head -c 400000 /dev/zero > small; head -c 4000000 /dev/zero > large; qtesla sign -k k.key small large");
    let threads_started = |threads: usize, file: &str| {
        s.ok(&format!("strace -f -o trace -e trace=clone,?clone3 qtesla verify --threads {threads} -p k.pub {file}"));
        s.read("trace").matches("CLONE_THREAD").count()
    };
    for file in ["a", "small", "dist"] {
        assert_eq!(threads_started(16, file), threads_started(1, file), "{file}");
    }
    assert!(threads_started(16, "large") > threads_started(1, "large"));
}
