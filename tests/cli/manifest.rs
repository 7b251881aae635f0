//! `qtesla manifest`, and `--merge`.

use crate::sandbox::{Sandbox, capped, saved_forms};

#[test]
fn manifest_is_what_sign_signs_with_its_advice() {
    let s = Sandbox::with_folder();
    s.ok("qtesla manifest dist | cmp - dist.manifest; qtesla manifest -o m dist/; cmp m dist.manifest").says_nothing();
    s.ok("cd dist; qtesla manifest . | cmp - ../dist.manifest");
    s.ok("mkdir dist/.git; touch dist/.git/x; qtesla manifest dist").says(".git");
    s.ok("qtesla manifest -q dist > /dev/null").says_nothing();
}

#[test]
fn output_replaces_only_a_manifest_that_is_not_signed() {
    let s = Sandbox::with_folder();
    for output in ["k.key", "a", "a.qsig", "dist/app.tgz"] {
        s.refuses(&format!("qtesla manifest -o {output} dist"), 3, "would be lost");
    }
    s.refuses("qtesla manifest -o dist.manifest dist/amd64", 3, "this is the manifest of \"dist\"");
    s.ok("qtesla manifest -o dist.manifest dist").says_nothing();
    s.ok("touch dist/new; cp dist.manifest part");
    s.refuses("qtesla manifest -q -o dist.manifest dist", 3, "dist.manifest.qsig would no longer match")
        .says("--replace");
    s.ok("rm dist.manifest");
    s.refuses("qtesla manifest -o dist.manifest dist", 3, "--replace");
    s.ok("cp part dist.manifest; qtesla manifest --replace -o dist.manifest dist; test ! -e dist.manifest.qsig");
    s.ok("touch dist/newer; qtesla manifest -o dist.manifest dist; grep '^newer ' dist.manifest").says_nothing();

    s.ok("qtesla sign -k k.key dist; qtesla manifest --replace -o dist.manifest dist; qtesla verify -p k.pub dist");
    s.refuses("qtesla manifest --merge -o dist.manifest part", 3, "would no longer match");
    for output in ["k.key", "a"] {
        s.refuses(&format!("qtesla manifest --replace -o {output} dist"), 3, "would be lost");
    }
}

#[test]
fn output_inside_leaves_itself_out_and_a_redirection_is_refused() {
    let s = Sandbox::with_folder();
    s.ok(
        "for _ in 1 2; do qtesla manifest -o dist/M dist; qtesla sign -k k.key dist/M; done; cmp dist/M dist.manifest",
    );
    s.ok("qtesla verify -p k.pub --manifest dist/M dist");
    for command in ["dist > dist/amd64/out", "dist >> dist/M", "-o /dev/stdout dist > dist/out"] {
        s.run(&format!("qtesla manifest {command}")).exits(3).says("standard output goes to this file");
    }
    s.ok("cmp dist/M dist.manifest");
}

#[test]
fn wrong_arguments_are_named() {
    let s = Sandbox::with_folder();
    for arguments in ["a", "-", "dist dist", "dist.manifest dist.manifest"] {
        s.refuses(&format!("qtesla manifest {arguments}"), 2, "exactly one folder");
    }
    s.refuses("qtesla manifest --merge --exclude x dist.manifest", 2, "--exclude");
    s.refuses("qtesla manifest -o out nowhere", 3, "nowhere");
    s.refuses("qtesla manifest --merge -o out dist.manifest dist", 3, "dist: this is a folder");
    s.refuses("qtesla manifest --merge -o out dist.manifest*", 3, "dist.manifest.qsig is a signature");
    s.refuses("qtesla manifest --merge -o out <(head -c 99 dist.manifest)", 3, "truncated");
}

fn with_parts() -> Sandbox {
    let s = Sandbox::empty();
    s.ok("mkdir -p linux/bin macos/bin; echo l > linux/bin/l; echo m > macos/bin/m; echo same | tee linux/L > macos/L
          ln -s m macos/bin/latest; for job in linux macos; do qtesla manifest -o $job.manifest $job; done");
    s
}

#[test]
fn union_is_the_manifest_of_the_folders_in_one() {
    let s = with_parts();
    let whole = s.ok("mkdir all; cp -RP linux/. macos/. all; qtesla manifest all").stdout;
    s.ok("qtesla manifest --merge linux.manifest macos.manifest")
        .prints(&whole)
        .says("linux.manifest: 2 entries\nmacos.manifest: 3 entries\n");
    s.ok("qtesla manifest --merge -q - macos.manifest <(cat macos.manifest) < linux.manifest")
        .prints(&whole)
        .says_nothing();
    for form in saved_forms(&s.read("linux.manifest")) {
        s.write("saved", form);
        s.ok("qtesla manifest --merge macos.manifest saved").prints(&whole);
    }
    s.ok("mkdir other; touch other/l; qtesla manifest other | qtesla manifest --merge - linux.manifest")
        .says("only in letter case");
}

#[test]
fn conflict_names_the_path_and_both_parts_and_writes_nothing() {
    let s = with_parts();
    s.ok("qtesla manifest --merge -o v1 linux.manifest");
    for (change, path) in [
        ("echo other > L", "\"L\""),
        ("ln -s x L", "\"L\""),
        ("touch bin bin.txt", "\"bin\""),
        ("mkdir -p L/d; touch L/d/x L.txt", "\"L\""),
    ] {
        s.ok(&format!("rm -rf third; mkdir third; cd third; {change}; qtesla manifest -o ../third.manifest ."));
        for parts in ["linux.manifest third.manifest", "third.manifest linux.manifest"] {
            let ran = s.refuses(&format!("qtesla manifest --merge -q -o v1 {parts}"), 1, path);
            ran.says("linux.manifest").says("third.manifest");
        }
    }
}

#[test]
fn output_among_the_parts_is_refused() {
    let s = with_parts();
    s.ok("qtesla manifest --merge -o v1.manifest *.manifest; ln -s v1.manifest link");
    for arguments in
        ["-o v1.manifest *.manifest", "-o link ./v1.manifest", "*.manifest >> v1.manifest", "-o v1.manifest - < link"]
    {
        s.refuses(&format!("qtesla manifest --merge {arguments}"), 3, "would stay listed");
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn many_parts_merge_quickly_and_too_many_entries_are_refused() {
    let s = Sandbox::empty();
    let part = |job: usize, count: usize| {
        let lines = (0..count).map(|entry| format!("{entry}/{job} -> x\n"));
        s.write(&format!("{job}.part"), "qtesla manifest 1\n".to_string() + &lines.collect::<String>());
    };
    (0..2000).for_each(|job| part(job, 100));
    s.ok(&capped(100, 20, "qtesla manifest --merge -q *.part | wc -l")).prints("200001\n");
    (0..2).for_each(|job| part(job, 1_000_001));
    s.run("qtesla manifest --merge -o out 0.part 1.part").exits(3).says("limit of 2000000");
}

#[test]
fn part_with_white_space_after_a_path_is_not_merged() {
    let s = Sandbox::with_folder();
    for (plain, padded) in [(".notes 6", ".notes  6"), (".notes 6", ".notes\t 6"), ("latest ->", "latest  ->")] {
        s.write("part", s.read("dist.manifest").replace(plain, padded));
        s.refuses("qtesla manifest --merge part", 3, "white space after its path").says("part: line ");
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn part_that_does_not_fit_in_memory_is_status_3() {
    let s = Sandbox::empty();
    s.ok("(echo qtesla manifest 1; seq -f '%.0f -> x' 2000001) > part");
    for kib in [100_000, 150_000, 200_000, 300_000] {
        for part in ["/dev/zero", "part", "<(cat part)"] {
            s.run(&format!("ulimit -d {kib}; qtesla manifest --merge {part}")).exits(3);
        }
    }
}
