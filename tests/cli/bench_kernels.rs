//! `qtesla bench --kernels`. No test here asserts a speed.

use serde_json::Value;

use crate::bench::results;
use crate::sandbox::Sandbox;

const ONCE: &str = "qtesla bench --kernels --iterations 1";

fn steps_of(results: &[Value], set: &str) -> String {
    let rows = results.iter().filter(|it| it["algorithm"] == set);
    Vec::from_iter(rows.map(|it| it["operation"].as_str().unwrap())).join(" ")
}

#[test]
fn each_scheme_has_the_steps_of_its_paper_and_a_peer_has_none() {
    let s = Sandbox::empty();
    let all = results(&s, &format!("{ONCE} -a all"));
    let over_rings = "ntt inverse-ntt multiply sparse-multiply gen-a sample-y sample-gaussian hash encode";
    let over_matrices = "matrix-vector sparse-multiply gen-a sample-y sample-gaussian hash encode";
    for set in qtesla::Algorithm::all().map(|set| set.to_string()) {
        let expected = match set.split('-').next().unwrap() {
            "qTESLA" | "TESLA#" => over_rings,
            "TESLA" => over_matrices,
            _ => "",
        };
        assert_eq!(steps_of(&all, &set), expected, "{set}");
    }
    for set in ["NewHope", "NewHope-Tor", "JarJar"] {
        assert_eq!(steps_of(&all, set), "ntt inverse-ntt gen-a sample-noise help-rec rec");
    }
    assert_eq!(steps_of(&all, "Ed25519"), "");
    for it in &all {
        assert!(it["median"].as_u64() > Some(0) && it["batch"].as_u64() >= Some(1) && it["attempts"].is_null(), "{it}");
        // The CSV has no quoting.
        assert!(!it["covers"].as_str().unwrap().contains([',', '"']), "{it}");
    }
    s.refuses(&format!("{ONCE} -a ML-DSA-65 -a Ed25519"), 2, "cannot time the steps").prints("");
}

#[test]
fn one_call_covers_the_same_work_on_every_back_end() {
    let all = results(&Sandbox::empty(), &format!("{ONCE} -a I --backend all"));
    let hashes = Vec::from_iter(all.iter().filter(|it| it["operation"] == "hash"));
    let backends = qtesla::Backend::all().filter_map(qtesla::Engine::new).map(|it| it.backend().name());
    assert_eq!(Vec::from_iter(hashes.iter().map(|it| it["backend"].clone())), Vec::from_iter(backends));
    assert!(hashes.iter().all(|it| it["covers"].as_str().unwrap().starts_with("4 calls of H")));
}

#[test]
fn steps_have_the_outputs_that_operations_have() {
    let s = Sandbox::empty();
    let run = format!("{ONCE} -a JarJar --backend portable");
    let table = s.ok(&format!("{run} --json > before; {run} --plot p.svg --samples s.csv")).stdout;
    assert!(table.lines().nth(1).unwrap().ends_with("covers") && table.contains("(Parse)"), "{table}");
    assert!(s.read("p.svg").contains(">help-rec: median ") && s.read("p.svg").contains("(Parse)<"));
    assert_eq!(s.read("s.csv").lines().count(), 1 + 6);
    assert!(s.ok(&format!("{run} --csv")).stdout.lines().next().unwrap().contains(",round_high,batch,covers,"));
    assert!(results(&s, &format!("{run} --baseline before")).iter().all(|it| it["speedup"].is_f64()));
    s.ok("qtesla bench -a JarJar --backend portable --iterations 1 --baseline before").says("--kernels");
}

#[test]
fn options_that_steps_ignore_get_a_warning() {
    let s = Sandbox::empty();
    let ran = s.ok(&format!("{ONCE} -a JarJar --threads 2 --message-bytes 7 --json"));
    let report = ran.says("--threads has no effect").says("--message-bytes has no effect").json().remove(0);
    assert_eq!(report["results"][0]["threads"], 1);
}

#[test]
fn markdown_has_steps_as_rows_and_sets_or_back_ends_as_columns() {
    let s = Sandbox::empty();
    let page = s.ok(&format!("{ONCE} -a I -a p-III --markdown")).stdout;
    assert!(
        page.contains("\n| step | qTESLA-p-III (default) | qTESLA-I (withdrawn) |\n|---|--:|--:|\n| ntt | "),
        "{page}"
    );
    assert!(page.contains("\n- sample-y: 4 masks"), "{page}");

    let page = s.ok(&format!("{ONCE} -a JarJar --backend all --markdown")).stdout;
    let best = qtesla::Engine::default().backend();
    if best == qtesla::Backend::Portable {
        return eprintln!("NOT RUN with several back ends, since this processor has only one");
    }
    assert!(
        page.contains("\n| JarJar (research) | portable | ") && page.contains(&format!(" {best} gain |\n")),
        "{page}"
    );
}
