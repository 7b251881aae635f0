//! `qtesla bench`. No test here asserts a speed.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, saved_forms};

const QUICK: &str = "qtesla bench -a I --iterations 9";

fn results(s: &Sandbox, command: &str) -> Vec<Value> {
    s.ok(&format!("{command} --json")).json()[0]["results"].as_array().unwrap().clone()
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
fn every_back_end_runs_but_a_peer_runs_once_and_only_what_it_has() {
    let s = Sandbox::empty();
    let all = results(&s, &format!("{QUICK} -a ML-DSA-65 -a ed25519 -a I --backend all"));
    let rows = |operation: &str| Vec::from_iter(all.iter().filter(|it| it["operation"] == operation));
    let mut backends =
        Vec::from_iter(qtesla::Backend::all().filter_map(qtesla::Engine::new).map(|it| it.backend().name()));
    assert_eq!(Vec::from_iter(rows("sign-prepared").iter().map(|it| it["backend"].clone())), backends);
    backends.extend(["libcrux-ml-dsa", "ed25519-dalek"]);
    assert_eq!(Vec::from_iter(rows("sign").iter().map(|it| it["backend"].clone())), backends);
    s.refuses("qtesla params --backend all", 2, "bench only");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn results_have_their_spread_attempts_and_machine() {
    let s = Sandbox::empty();
    let run = || s.ok("qtesla bench -a I -a ML-DSA-65 --iterations 300 --json").json().remove(0);
    let (report, again) = (run(), run());
    assert!(
        report["version"] == env!("CARGO_PKG_VERSION") && report["compiler"].as_str().unwrap().starts_with("rustc 1.")
    );
    assert!(report["cpu_family"].is_u64() || !cfg!(target_arch = "x86_64"));
    for (it, again) in report["results"].as_array().unwrap().iter().zip(again["results"].as_array().unwrap()) {
        let number = |name: &str| it[name].as_f64().unwrap();
        assert!(["minimum", "lower_quartile", "median", "upper_quartile", "maximum"].map(number).is_sorted());
        assert!(
            (number("microseconds") - 1e6 * number("median") / report["counter_hz"].as_f64().unwrap()).abs() < 0.001
        );
        // The paper's Table 2 has 0.15 of qTESLA-I's attempts pass.
        let tells = it["algorithm"] == "qTESLA-I" && it["operation"].as_str().unwrap().starts_with("sign");
        assert!(if tells { (5.5..8.5).contains(&number("attempts")) } else { it["attempts"].is_null() }, "{it}");
        assert_eq!(it["attempts"], again["attempts"], "every run has the same inputs");
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn table_keeps_its_first_columns_and_csv_has_the_names_of_json() {
    let s = Sandbox::empty();
    s.ok(&format!("{QUICK} --json > before"));
    for options in ["", "-a p-III-2019 -a ML-DSA-87 --backend all --baseline before"] {
        let table = s.ok(&format!("{QUICK} {options}")).stdout;
        assert!(table.lines().skip(1).all(|line| line.len() <= 100), "{table}");
        let headings = Vec::from_iter(table.lines().nth(1).unwrap().split_whitespace());
        assert_eq!(headings[..5], ["algorithm", "operation", "median", "average", "iterations"]);
        assert_eq!(headings.contains(&"speedup") && headings.contains(&"backend"), !options.is_empty());

        let (csv, objects) =
            (s.ok(&format!("{QUICK} {options} --csv")).stdout, results(&s, &format!("{QUICK} {options}")));
        let mut names = Vec::from_iter(csv.lines().next().unwrap().split(','));
        assert!(
            csv.lines().all(|line| line.split(',').count() == names.len()) && csv.lines().count() == 1 + objects.len()
        );
        names.sort_unstable();
        assert!(objects[0].as_object().unwrap().keys().eq(names));
    }
}

#[test]
fn baseline_of_the_first_release_gives_averages_for_signing_and_medians_otherwise() {
    let s = Sandbox::empty();
    let row = |operation, backend| {
        json!({"algorithm": "qTESLA-I", "backend": backend, "operation": operation, "threads": 1, "iterations": 5,
               "median": 1_000_000_000, "average": 3_000_000_000u64})
    };
    let rows = [row("keygen", "avx2"), row("sign", "portable"), row("verify", "portable")];
    let unit = &s.ok(&format!("{QUICK} --json")).json()[0]["unit"];
    let baseline = json!({"unit": unit, "cpu": "Abacus", "results": rows});
    let compare = format!("{QUICK} --backend portable --baseline before");
    for form in saved_forms(&format!("{baseline:#}\n")) {
        s.write("before", form);
        let [keygen, sign, verify, ..] = &results(&s, &compare)[..] else { panic!("too few results") };
        let earlier =
            |it: &Value, figure: &str| (it["speedup"].as_f64().unwrap() * it[figure].as_f64().unwrap() / 1e9).round();
        assert_eq!((&keygen["speedup"], earlier(sign, "average"), earlier(verify, "median")), (&Value::Null, 3.0, 1.0));
    }
    s.ok(&compare).says("another processor: Abacus");
    s.ok(&compare.replace("-a I", "-a p-I")).says("no row");
    s.write("before", json!({"unit": "beads", "cpu": "Abacus", "results": rows}).to_string());
    s.refuses(&compare, 3, "beads").prints("");
    s.run(&format!("{QUICK} --csv > before; {compare}")).exits(3).says("--json");
}

#[test]
fn plot_names_every_set_and_replaces_only_an_earlier_plot() {
    let s = Sandbox::new();
    s.ok(&format!("{QUICK} --plot out.svg; {QUICK} -a JarJar -a Ed25519 --plot out.svg"));
    let plot = s.read("out.svg");
    assert!(
        [">qTESLA-I<", ">JarJar<", ">Ed25519<", ">finish: median "].iter().all(|text| plot.contains(text))
            && !plot.contains("NaN")
    );
    assert_eq!(plot.matches("<circle").count(), 5 + 3 + 3);
    for (place, status) in [("k.key", 3), ("nowhere/out.svg", 3), ("-", 2)] {
        s.refuses(&format!("{QUICK} --plot {place}"), status, "").prints("");
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn run_that_is_kept_from_the_processor_is_called_noisy() {
    let pauses = "while kill -STOP $! 2> /dev/null; do sleep 0.05; kill -CONT $! || true; sleep 0.05; done; wait $!";
    let s = Sandbox::empty();
    let ran = s.ok(&format!("qtesla bench -a JarJar --json --plot p.svg & {pauses}")).says("disturbed");
    assert!(ran.json()[0]["disturbed"].is_string() && s.read("p.svg").contains("disturbed this run"));
}

#[test]
fn heading_names_the_back_end_that_ran_and_a_plot_its_format() {
    let s = Sandbox::empty();
    let ran = s.ok("qtesla bench -a ML-DSA-65 --backend portable --iterations 1 --plot speed.png");
    assert!(ran.says("speed.png will hold SVG").never_shows("portable").stdout.contains("libcrux-ml-dsa back end"));
}

#[test]
fn samples_are_the_timings_behind_the_results() {
    let s = Sandbox::new();
    let run = "qtesla bench -a I --iterations 7 --message-bytes 1000 --json --samples times.csv";
    let report = s.ok(&format!("{run} > before; {run}")).json().remove(0);
    let text = s.read("times.csv");
    assert!(text.starts_with("algorithm,backend,operation,round,value\n") && report["message_bytes"] == 1000);
    for result in report["results"].as_array().unwrap() {
        let start =
            ["algorithm", "backend", "operation"].map(|key| format!("{},", result[key].as_str().unwrap())).concat();
        let rows = text.lines().filter_map(|line| line.strip_prefix(&start)?.split_once(','));
        let mut values: Vec<u64> = rows.map(|(_, value)| value.parse().unwrap()).collect();
        values.sort();
        assert!(values.len() == 7 && result["median"] == values[3], "{text}");
    }
    s.ok("qtesla bench -a I --iterations 1 --baseline before").says("1000 bytes");
    s.refuses("qtesla bench --samples k.key", 3, "would be lost");
    s.refuses("qtesla bench --samples -", 2, "--samples must name a file");
    s.refuses("qtesla bench --samples x --plot x", 2, "same file");
    s.refuses("qtesla bench --message-bytes 268435457", 2, "268435456");
}

#[test]
fn message_has_the_length_that_was_asked_for() {
    let key = qtesla::SigningKey::from_seed("I".parse().unwrap(), &[1; 32]).prepare();
    for length in [0, 59, 5000] {
        let report =
            Sandbox::empty().ok(&format!("qtesla bench -a I --iterations 1 --json --message-bytes {length}")).json();
        assert_eq!(report[0]["results"][1]["attempts"], key.attempts_for(&vec![0; length]).unwrap() as f64);
    }
}

#[test]
fn rows_of_ml_dsa_have_their_caveat_in_the_table_and_the_plot() {
    let s = Sandbox::empty();
    let table = s.ok("qtesla bench -a I -a ML-DSA-44 --iterations 1 --plot speed.svg").stdout;
    assert!(table.lines().all(|line| line.starts_with("ML-DSA") == line.ends_with(" *")), "{table}");
    assert!([table, s.read("speed.svg")].iter().all(|text| text.contains("* ML-DSA is slower here")));
    s.ok("qtesla bench -a I --iterations 1").never_shows("*");
}
