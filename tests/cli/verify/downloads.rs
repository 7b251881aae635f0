//! Single files against a manifest or a checksum list: which entry each one is.

use crate::sandbox::Sandbox;

/// `check` gets the start of a command, once for each kind of list of the same files.
fn with_each_list(check: impl Fn(&Sandbox, &str)) {
    for list in ["--manifest tree.manifest", "--checksums SUMS"] {
        let s = Sandbox::new();
        s.ok("mkdir -p tree/{linux,mac,dist} downloads/linux; cd tree
              for f in app linux/app linux/lib mac/lib dist/app.tgz; do echo $f > $f; done
              sha256sum app */* > ../SUMS; cd ..; qtesla sign -k k.key tree SUMS");
        check(&s, &format!("qtesla verify -p k.pub {list}"));
    }
}

#[test]
fn file_is_the_longest_entry_that_its_path_ends_with() {
    with_each_list(|s, verify| {
        s.ok(&format!("cp tree/linux/app downloads/linux; {verify} downloads/linux/app $PWD/tree/app"))
            .says("checking downloads/linux/app against the entry linux/app");
        s.run(&format!("cp tree/app downloads/linux; {verify} downloads/linux/app")).exits(1).says("entry linux/app");
        s.ok(&format!("cp tree/app .; {verify} app ./app")).never_shows("entry");
        s.run(&format!("cp app myapp; {verify} myapp")).exits(1).says("not listed");
    });
}

#[test]
fn or_else_the_only_entry_that_ends_with_its_path() {
    with_each_list(|s, verify| {
        s.ok(&format!("cp tree/dist/app.tgz tree/mac/lib .; {verify} app.tgz"))
            .prints("app.tgz: OK\n")
            .says("dist/app.tgz");
        s.refuses(&format!("{verify} lib"), 1, "linux/lib, mac/lib").says("--entry");
        s.run(&format!("cp app.tgz pp.tgz; cp app.tgz downloads; {verify} pp.tgz downloads/app.tgz"))
            .exits(1)
            .prints("pp.tgz: FAILED\ndownloads/app.tgz: FAILED\n");
    });
}

#[test]
fn backslash_in_a_manifest_is_part_of_a_name() {
    let s = Sandbox::new();
    s.ok(r"mkdir tree; cp a 'tree/sub\a'; qtesla sign -k k.key tree");
    s.refuses("qtesla verify -p k.pub --manifest tree.manifest a", 1, "not listed");
}

#[test]
fn entry_option_says_exactly_which() {
    with_each_list(|s, verify| {
        s.ok(&format!(
            "cp tree/mac/lib renamed; {verify} --entry mac/lib renamed; cat renamed | {verify} --entry ./mac/lib -"
        ));
        s.refuses(&format!("{verify} --entry linux/lib renamed"), 1, "linux/lib");
        s.refuses(&format!("{verify} --entry app.tgz tree/dist/app.tgz"), 1, "app.tgz is not listed");
        s.refuses(&format!("cat renamed | {verify} -"), 1, "--entry");
    });
}

#[test]
fn wrong_size_is_reported_with_both_sizes() {
    let s = Sandbox::with_folder();
    let verify = "qtesla verify -p k.pub --manifest dist.manifest";
    s.ok("head -c 1000 dist/app.tgz > app.tgz");
    for file in ["app.tgz", "--entry app.tgz <(cat app.tgz)"] {
        s.refuses(&format!("{verify} {file}"), 1, "the file has 1000 bytes, but the manifest says 23893");
    }
    s.refuses(&format!("yes | {verify} --entry app.tgz -o out -"), 1, "more bytes");
}

#[test]
fn link_entry_stands_for_the_file_that_it_leads_to() {
    let s = Sandbox::with_folder();
    let verify = "qtesla verify -p k.pub --manifest dist.manifest";
    s.ok("ln -s ../latest dist/arm64/newest; qtesla sign -k k.key dist; cp dist/app.tgz newest");
    s.ok(&format!("{verify} dist/latest newest dist.manifest*")).prints("dist/latest: OK\nnewest: OK\n");
    s.run(&format!("echo >> dist/app.tgz; {verify} dist/latest")).exits(1);
}
