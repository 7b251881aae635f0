//! The results as a table, and as CSV.

use std::fmt::Write;

use super::results::{CAVEAT, Measurement};
use super::turns::Sample;
use crate::cli::terminal::table::{self, Column, GAP};

/// With room for the mark of a caveat.
const MOST_COLUMNS: usize = 98;
pub const SAMPLES_HEADER: &str = "algorithm,backend,operation,round,value\n";

fn or_dash(value: Option<f64>) -> String {
    value.map_or("-".into(), |value| format!("{value:.2}"))
}

/// The first five columns, and of the others as many as fit, the most useful first.
pub fn lines(results: &[Measurement]) -> Vec<String> {
    let text = |heading, cell: &dyn Fn(&Measurement) -> &str| Column::of_text(heading, results.iter().map(cell));
    let column = |heading, cell: &dyn Fn(&Measurement) -> String| Column::of_numbers(heading, results.iter().map(cell));
    let mut columns = vec![
        text("algorithm", &|it| &it.algorithm),
        text("operation", &|it| it.operation),
        column("median", &|it| it.median.to_string()),
        column("average", &|it| it.average.to_string()),
        column("iterations", &|it| it.iterations.to_string()),
    ];
    if results.iter().any(|it| it.backend != results[0].backend) {
        columns.push(text("backend", &|it| it.backend));
    }
    if results.iter().any(|it| it.speedup.is_some()) {
        columns.push(column("speedup", &|it| or_dash(it.speedup.flatten())));
    }
    let half_spread =
        |it: &Measurement| 50.0 * (it.upper_quartile - it.lower_quartile) as f64 / it.median.max(1) as f64;
    for optional in [
        column("spread", &|it| format!("{:.0}%", half_spread(it))),
        column("microseconds", &|it| format!("{:.1}", it.microseconds)),
        column("attempts", &|it| or_dash(it.attempts)),
    ] {
        if columns.iter().map(|column| column.width() + GAP.len()).sum::<usize>() + optional.width() <= MOST_COLUMNS {
            columns.push(optional);
        }
    }
    let marks = [false].into_iter().chain(results.iter().map(Measurement::has_caveat));
    let lines = table::lines(&columns).zip(marks).map(|(line, is_marked)| if is_marked { line + " *" } else { line });
    lines.chain(results.iter().any(Measurement::has_caveat).then(|| CAVEAT.into())).collect()
}

pub fn csv_of_samples(results: &[Measurement], samples: &[Vec<Sample>]) -> String {
    let mut text = String::from(SAMPLES_HEADER);
    for (Measurement { algorithm, backend, operation, .. }, samples) in results.iter().zip(samples) {
        for Sample { round, time } in samples {
            let _ = writeln!(text, "{algorithm},{backend},{operation},{round},{time}");
        }
    }
    text
}

/// No value has a comma or a quote, and null is an empty field.
pub fn csv_lines(results: &[Measurement]) -> Vec<String> {
    let names = "algorithm,backend,operation,threads,iterations,median,average,minimum,lower_quartile,upper_quartile,maximum,\
                 microseconds,attempts";
    let header = [names, if results.iter().any(|it| it.speedup.is_some()) { ",speedup" } else { "" }].concat();
    let line = |result: &Measurement| {
        let object = serde_json::to_value(result).expect("our records are plain data");
        let field = |name| match &object[name] {
            serde_json::Value::Null => String::new(),
            serde_json::Value::String(text) => text.clone(),
            number => number.to_string(),
        };
        header.split(',').map(field).collect::<Vec<_>>().join(",")
    };
    std::iter::once(header.clone()).chain(results.iter().map(line)).collect()
}
