//! `inspect`, `bench`, `completions` and `--help`.

use crate::sandbox::Sandbox;

#[test]
fn inspect_shows_each_block_with_its_claims_marked_and_no_secret() {
    let s = Sandbox::new();
    s.ok("qtesla sign -k k.key --comment hello a; cat a.qsig k.key k.pub > all");
    let blocks = s.ok("qtesla inspect --json all").json();
    assert_eq!(
        blocks.iter().map(|block| block["kind"].as_str().unwrap()).collect::<Vec<_>>(),
        ["signature", "secret-key", "public-key"]
    );
    assert!(blocks.iter().all(|block| block["file"] == "all" && block["fingerprint"] == blocks[2]["fingerprint"]));
    assert_eq!((&blocks[0]["comment"], &blocks[0]["verified"]), (&"hello".into(), &false.into()));
    let shown = s.run("qtesla inspect a all").exits(3).never_shows(s.read("k.key").lines().nth(2).unwrap());
    assert!(shown.stdout.contains("comment (unverified): hello"));
}

#[test]
fn bench_reports_each_operation_with_the_back_end_that_ran() {
    let s = Sandbox::empty();
    let report =
        &s.ok("QTESLA_BACKEND=portable qtesla bench -a I -a newhope --iterations 5 --threads 2 --json").json()[0];
    let results = report["results"].as_array().unwrap();
    let operations: Vec<_> = results.iter().map(|result| result["operation"].as_str().unwrap()).collect();
    assert_eq!(
        operations,
        ["keygen", "sign", "verify", "sign-prepared", "verify-prepared", "offer", "accept", "finish"]
    );
    for result in results {
        assert!(result["backend"] == "portable" && result["iterations"] == 5 && result["threads"] == 2);
        assert!(result["median"].as_u64() > Some(0) && result["average"].as_u64() > Some(0));
    }
    assert_eq!(s.ok("QTESLA_BACKEND= qtesla bench --iterations 1").stdout.lines().count(), 2 + 8 * 5);
}

#[test]
fn bash_completes_commands_and_options() {
    let complete = "source <(qtesla completions bash); COMP_WORDS=(qtesla verify --thres); COMP_CWORD=2";
    Sandbox::empty()
        .ok(&format!("{complete}; _qtesla qtesla --thres verify; echo ${{COMPREPLY[@]}}"))
        .prints("--threshold\n");
}

#[test]
fn help_of_each_command_has_an_example_of_it() {
    let s = Sandbox::empty();
    for command in "keygen,sign,verify,pubkey,inspect,passwd,import,export,params,bench,kex offer,kex accept,kex finish,completions".split(',') {
        assert!(s.ok(&format!("qtesla {command} --help")).stdout.contains(&format!("Examples:\n  qtesla {command}")), "{command}");
    }
}
