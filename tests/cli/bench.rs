//! `qtesla bench`. No test here asserts a speed.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, saved_forms};

const QUICK: &str = "qtesla bench -a I --iterations 9";

pub fn results(s: &Sandbox, command: &str) -> Vec<Value> {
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
fn every_back_end_runs_but_a_peer_runs_only_what_it_has() {
    let s = Sandbox::empty();
    let all = results(&s, &format!("{QUICK} -a ML-DSA-65 -a ed25519 -a I --backend all"));
    let rows = |operation: &str| Vec::from_iter(all.iter().filter(|it| it["operation"] == operation));
    let mut backends =
        Vec::from_iter(qtesla::Backend::all().filter_map(qtesla::Engine::new).map(|it| it.backend().name()));
    assert_eq!(Vec::from_iter(rows("sign-prepared").iter().map(|it| it["backend"].clone())), backends);
    // ML-DSA's crate has no code for AVX-512.
    backends.extend(backends.clone().into_iter().filter(|&name| name != "avx512").chain(["ed25519-dalek"]));
    assert_eq!(Vec::from_iter(rows("sign").iter().map(|it| it["backend"].clone())), backends);
    s.refuses("qtesla params --backend all", 2, "only with bench");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn results_have_their_spread_attempts_and_machine() {
    let s = Sandbox::empty();
    let run = || s.ok("qtesla bench -a I -a ML-DSA-65 --iterations 300 --seed 1 --json").json().remove(0);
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
        assert_eq!(it["attempts"], again["attempts"], "one seed gives the same inputs");
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn table_keeps_its_first_columns_and_csv_has_the_names_of_json() {
    let s = Sandbox::empty();
    s.ok(&format!("{QUICK} --json > before"));
    for options in ["", "-a p-III-2019 -a ML-DSA-87 --backend all --baseline before"] {
        let table = s.ok(&format!("{QUICK} {options}")).stdout;
        let headings = Vec::from_iter(table.lines().nth(1).unwrap().split_whitespace());
        assert_eq!(headings[..5], ["algorithm", "operation", "median", "average", "iterations"]);
        assert!(["spread", "microseconds", "attempts", "per_second"].iter().all(|it| headings.contains(it)), "{table}");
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
#[ignore = "slow; .ci/run runs it"]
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
        assert!(
            ["speedup_low", "speedup_high", "within_noise"].iter().all(|key| verify.get(key) == Some(&Value::Null))
        );
    }
    s.ok(&compare).says("another processor: Abacus");
    for format in ["", "--json", "--csv", "--markdown"] {
        assert!(s.ok(&format!("{compare} {format}")).stdout.contains("Abacus"), "{format}");
    }
    s.ok(&compare.replace("-a I", "-a p-I")).says("no result in the baseline matches");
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
        [">qTESLA-I (withdrawn)<", ">JarJar (research)<", ">Ed25519<", ">finish: median "]
            .iter()
            .all(|text| plot.contains(text))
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
    assert!(ran.says("speed.png will contain SVG").stdout.contains(", portable back end, "));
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
    s.refuses("qtesla bench -a I --baseline before", 3, "messages of 1000 bytes")
        .says("--message-bytes 1000")
        .prints("");
    s.refuses("qtesla bench --samples k.key", 3, "would be lost");
    s.refuses("qtesla bench --samples -", 2, "cannot both go to standard output");
    s.refuses("qtesla bench --samples x --plot x", 2, "same file");
    s.refuses("qtesla bench --message-bytes 268435457", 2, "268435456");
}

#[test]
fn message_has_the_length_that_was_asked_for() {
    let key = qtesla::SigningKey::from_seed("I".parse().unwrap(), &[1; 32]).prepare();
    for length in [0, 59, 5000] {
        let report = Sandbox::empty()
            .ok(&format!("qtesla bench -a I --iterations 1 --json --seed 0 --message-bytes {length}"))
            .json();
        assert_eq!(report[0]["results"][1]["attempts"], key.attempts_for(&vec![0; length]).unwrap() as f64);
    }
}

#[test]
fn rows_of_ml_dsa_have_their_caveat_unless_the_build_inlines_its_vector_code() {
    let s = Sandbox::empty();
    let run = "qtesla bench -a I -a ML-DSA-44 --iterations 1";
    let is_slow = s.ok(&format!("{run} --json")).json()[0]["ml_dsa_inlined"] == false;
    let table = s.ok(&format!("{run} --plot speed.svg")).stdout;
    assert!(table.lines().all(|line| (is_slow && line.starts_with("ML-DSA")) == line.ends_with(" *")), "{table}");
    let page = s.ok(&format!("{run} --markdown")).stdout;
    assert!(page.contains(if is_slow { "without the inlining" } else { "with the inlining" }), "{page}");
    assert!([table, page, s.read("speed.svg")].iter().all(|text| text.contains("* Our ML-DSA library") == is_slow));
    s.ok("qtesla bench -a I --iterations 1").never_shows("*");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn each_run_draws_a_seed_that_repeats_it_and_a_baseline_lends_its_own() {
    let s = Sandbox::empty();
    let run = |options: &str| {
        let command = format!("qtesla bench -a I --operation sign --iterations 30 --backend all --json {options}");
        let report = s.ok(&command).json().remove(0);
        let attempts = Vec::from_iter(report["results"].as_array().unwrap().iter().map(|it| it["attempts"].clone()));
        assert!(attempts.iter().all(|it| it.is_f64() && *it == attempts[0]), "back ends share their inputs");
        (report["seed"].as_u64().unwrap(), attempts)
    };
    let first = run("| tee before");
    assert_ne!(run("").0, first.0);
    assert_eq!([run(&format!("--seed {}", first.0)), run("--baseline before")], [first.clone(), first]);
    assert_eq!(run("--baseline before --seed 1").0, 1);
    for length in [0, 59] {
        let attempts = |seed| run(&format!("--message-bytes {length} --seed {seed}")).1;
        assert_ne!(attempts(1), attempts(2));
    }
    s.refuses("qtesla bench --seed 4294967296", 2, "--seed");
}

#[test]
fn sets_and_operations_can_be_lists_and_a_scheme_stands_for_its_sets() {
    let s = Sandbox::empty();
    let rows = |options: &str| {
        let all = results(&s, &format!("qtesla bench --iterations 1 {options}"));
        let name = |it: &Value| ["algorithm", "operation"].map(|key| it[key].as_str().unwrap()).join(" ");
        Vec::from_iter(all.iter().map(name))
    };
    assert_eq!(rows("-a 'p-I, p-III' -a p-i --operation Verify"), ["qTESLA-p-I verify", "qTESLA-p-III verify"]);
    assert_eq!(rows("-a qtesla,ML-DSA --operation keygen,sign,verify --plot p.svg").len(), (8 + 3) * 3);
    assert!(s.read("p.svg").contains(">verify: ") && !s.read("p.svg").contains("prepared"));
    assert_eq!(rows("-a TESLA# --operation sign"), ["TESLA#-I sign", "TESLA#-II sign"]);
    assert_eq!(rows("-a I,NewHope,NewHope-Tor --operation offer"), ["NewHope offer", "NewHope-Tor offer"]);
    assert_eq!(rows("-a I --kernels --operation ntt"), ["qTESLA-I ntt"]);
    s.refuses("qtesla bench -a I --operation sign,offer", 2, "\"offer\"").says("choose from keygen, sign,").prints("");
    s.refuses("qtesla bench -a p-I,Falcon", 2, "Falcon").prints("");
}

#[test]
fn results_have_the_status_category_and_sizes_of_their_set() {
    let all = results(&Sandbox::empty(), &format!("{QUICK} -a ML-DSA-65,Ed25519,JarJar --operation sign,offer"));
    let keys = ["status", "nist_category", "public_key_bytes", "signature_bytes", "provider"];
    let expected = json!([
        ["withdrawn", 1, 1504, 1376, null],
        ["standard", 3, 1952, 3309, "libcrux-ml-dsa"],
        ["standard", null, 32, 64, "ed25519-dalek"],
        ["research", null, null, null, null]
    ]);
    assert_eq!(json!(Vec::from_iter(all.iter().map(|it| keys.map(|key| &it[key])))), expected);
}

#[test]
fn baseline_row_that_names_the_crate_of_ml_dsa_matches_only_its_vector_code() {
    let s = Sandbox::empty();
    let run = "qtesla bench -a ML-DSA-44 --operation verify --iterations 1";
    let mut baseline = s.ok(&format!("{run} --json")).json().remove(0);
    baseline["results"][0]["backend"] = "libcrux-ml-dsa".into();
    s.write("before", baseline.to_string());
    for it in results(&s, &format!("{run} --backend all --baseline before")) {
        assert_eq!(it["speedup"].is_null(), it["backend"] == "portable", "{it}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn more_threads_than_processors_are_named_in_the_output() {
    let s = Sandbox::empty();
    let first_allowed = "$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)";
    let run = format!("taskset -c {first_allowed} {QUICK} --operation verify --threads 2");
    assert_eq!(s.ok(&format!("{run} --json")).says("on only 1 processor").json()[0]["processors"], 1);
    for format in ["", "--markdown"] {
        assert!(s.ok(&format!("{run} {format}")).stdout.contains("2 threads on only 1 processor"), "{format}");
    }
}

#[test]
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
fn core_clock_changes_the_unit_of_results_and_samples_but_not_of_seconds() {
    let s = Sandbox::empty();
    let run = "qtesla bench -a JarJar --iterations 1";
    let report = s.ok(&format!("{run} --clock core --json --samples s.csv | tee core.json")).json().remove(0);
    assert_eq!(report["unit"], "core cycles");
    // With one timing for each of three operations, core_hz is the middle one of their three readings.
    let hz = |it: &Value| 1e6 * it["median"].as_f64().unwrap() / it["microseconds"].as_f64().unwrap();
    let mut readings = Vec::from_iter(report["results"].as_array().unwrap().iter().map(hz));
    readings.sort_by(f64::total_cmp);
    assert!((readings[1] / report["core_hz"].as_f64().unwrap() - 1.0).abs() < 0.01, "{report}");
    assert!(s.read("s.csv").contains(&format!(",offer,1,{}\n", report["results"][0]["median"])));

    assert!(s.ok(&format!("{run} --json | tee counter.json")).json()[0]["core_hz"].is_u64());
    assert!(s.ok(run).stdout.lines().next().unwrap().contains("core clock at "));
    s.ok(&format!("{run} --clock core --baseline core.json"));
    s.refuses(&format!("{run} --baseline core.json"), 3, "use --clock core").prints("");
    s.refuses(&format!("{run} --clock core --baseline counter.json"), 3, "use --clock counter").prints("");
    s.refuses(&format!("{run} --clock wall"), 2, "counter, core");
}

#[test]
fn per_second_comes_from_the_average_and_follows_the_old_columns() {
    let s = Sandbox::empty();
    let report = s.ok(&format!("{QUICK} --json | tee before")).json().remove(0);
    for it in report["results"].as_array().unwrap() {
        let expected = report["counter_hz"].as_f64().unwrap() / it["average"].as_f64().unwrap();
        assert!((it["per_second"].as_f64().unwrap() - expected).abs() < 0.001, "{it}");
    }
    let old = "algorithm,backend,operation,threads,iterations,median,average,minimum,lower_quartile,upper_quartile,\
               maximum,microseconds,attempts";
    assert!(s.ok(&format!("{QUICK} --csv")).stdout.starts_with(&format!("{old},per_second,")));
    assert!(
        s.ok(&format!("{QUICK} --csv --baseline before")).stdout.starts_with(&format!("{old},speedup,per_second,"))
    );
}

#[test]
fn speedup_is_within_noise_if_its_range_includes_one() {
    let s = Sandbox::empty();
    let mut baseline = s.ok(&format!("{QUICK} --json")).json().remove(0);
    // Whatever today's figures are, they are within the first range, below the second and above the third.
    let huge = 1u64 << 50;
    for (row, [low, high]) in [(0, [0, huge]), (2, [huge, 2 * huge]), (4, [0, 1])] {
        baseline["results"][row]["round_low"] = low.into();
        baseline["results"][row]["round_high"] = high.into();
    }
    s.write("before", baseline.to_string());
    let compare = format!("{QUICK} --baseline before");
    let rows = results(&s, &compare);
    assert_eq!([0, 2, 4].map(|row| &rows[row]["within_noise"]), [true, false, false]);

    let number = |row: usize, key: &str| rows[row][key].as_f64().unwrap();
    assert!((number(2, "speedup_low") * number(2, "round_high") / huge as f64 - 1.0).abs() < 1e-6);
    assert!((number(2, "speedup_high") * number(2, "round_low") / huge as f64 - 2.0).abs() < 1e-6);
    assert!(["speedup_low", "speedup", "speedup_high"].map(|key| number(1, key)).is_sorted());

    assert!(s.ok(&compare).stdout.lines().nth(2).unwrap().ends_with(" yes"));
    let page = s.ok(&format!("{compare} --markdown")).stdout;
    assert!(page.contains("| qTESLA-I (withdrawn) | \\~") && page.contains("within the noise"), "{page}");
}

#[test]
fn baseline_that_was_disturbed_or_had_another_core_clock_gets_a_warning() {
    let s = Sandbox::empty();
    let mut baseline = s.ok(&format!("{QUICK} --json")).json().remove(0);
    let can_measure_core = baseline["core_hz"].is_u64();
    (baseline["disturbed"], baseline["core_hz"]) = (Value::Null, Value::Null);
    s.write("quiet", baseline.to_string());
    s.ok(&format!("{QUICK} --baseline quiet")).never_shows("disturbed the baseline").never_shows("in the baseline");

    (baseline["disturbed"], baseline["core_hz"]) = ("it hailed".into(), 900_000_000_000u64.into());
    s.write("noisy", baseline.to_string());
    let ran = s.ok(&format!("{QUICK} --baseline noisy")).says("disturbed the baseline").says("it hailed");
    if can_measure_core {
        ran.says("900.00 GHz in the baseline");
    }
    baseline["results"][0]["round_low"] = "soon".into();
    s.write("broken", baseline.to_string());
    s.refuses(&format!("{QUICK} --baseline broken"), 3, "not the output of qtesla bench --json").prints("");
}

#[test]
fn markdown_has_one_row_for_each_set_and_the_method_below() {
    let s = Sandbox::empty();
    let page = s.ok("qtesla bench -a I -a ML-DSA-44 -a p-III -a JarJar --iterations 1 --markdown").stdout;
    let rows = Vec::from_iter(page.lines().filter(|line| line.starts_with("| ")));
    let starts = [
        "| set | NIST category | public key | signature | keygen | sign | verify | sign-prepared | verify-prepared |",
        "| qTESLA-p-III (default) | 3 | 38,432 | 5,664 | ",
        "| qTESLA-I (withdrawn) | 1 | 1,504 | 1,376 | ",
        "| ML-DSA-44 | 2 | 1,312 | 2,420 | ",
        "| set | offer | accept | finish |",
        "| JarJar (research) | ",
    ];
    assert_eq!(rows.len(), starts.len());
    assert!(rows.iter().zip(starts).all(|(row, start)| row.replace(" \\*", "").starts_with(start)), "{page}");
    assert!(rows[2].matches(") |").count() == 1 + 5 && rows[3].ends_with(") | - | - |"), "{page}");
    let below = page.rsplit_once('|').unwrap().1;
    let facts = ["- Machine: ", "59 bytes", "rustc 1.", ", seed ", "code of the crate libcrux-ml-dsa"];
    assert!(facts.iter().all(|it| below.contains(it)), "{page}");
    for other in ["--json", "--csv", "--long"] {
        s.refuses(&format!("qtesla bench --markdown {other}"), 2, "cannot be used with");
    }
}

#[test]
fn short_help_lists_the_back_end_and_the_threads() {
    let help = Sandbox::empty().ok("qtesla bench -h").stdout;
    assert!(help.contains("--backend <") && help.contains("--threads <"), "{help}");
}
