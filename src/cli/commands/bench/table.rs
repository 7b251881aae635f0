//! The long table, with one row for each result. Scripts rely on its first five columns.

use super::compact;
use super::method::{self, CAVEAT, TERMINAL_COLUMNS};
use super::results::{Measurement, Report, Speedup};
use crate::cli::terminal::table::{self, Column, GAP};

const CAVEAT_MARK: &str = " *";

/// One line of heading, and every column.
pub fn for_pipe(report: &Report) -> Vec<String> {
    let mut columns = first_columns(report);
    if report.has_baseline() {
        columns.push(of_speedups(report, "speedup", |it| it.speedup));
    }
    columns.extend([spread(report), microseconds(report), attempts(report), per_second(report)]);
    if report.has_baseline() {
        columns.push(of_speedups(report, "speedup_low", |it| it.speedup_low));
        columns.push(of_speedups(report, "speedup_high", |it| it.speedup_high));
        columns.push(text(report, "within_noise", |it| match it.speedup.and_then(|it| it.within_noise) {
            Some(true) => "yes",
            Some(false) => "no",
            None => "-",
        }));
    }
    if report.is_of_kernels() {
        columns.push(text(report, "covers", |it| it.kernel.map_or("", |kernel| kernel.covers)));
    }

    let mut lines = vec![method::heading_in_one_line(report)];
    lines.extend(rows(report, &columns));
    if report.results.iter().any(Measurement::has_caveat) {
        lines.push(CAVEAT.into());
    }
    lines
}

/// As many columns as fit, the most useful first.
pub fn for_terminal(report: &Report) -> Vec<String> {
    let mut columns = first_columns(report);
    let mut optional = vec![spread(report), microseconds(report), per_second(report)];
    if report.has_baseline() {
        columns.push(numbers(report, "speedup", |it| it.marked_speedup().unwrap_or("-".into())));
        optional.insert(0, speedup_range(report));
    }
    if !report.is_of_kernels() {
        optional.push(attempts(report));
    }
    let has_marks = report.results.iter().any(Measurement::has_caveat);
    let room = TERMINAL_COLUMNS - if has_marks { CAVEAT_MARK.len() } else { 0 };
    for column in optional {
        if columns.iter().map(|column| column.width() + GAP.len()).sum::<usize>() + column.width() <= room {
            columns.push(column);
        }
    }

    let mut lines = method::heading_for_terminal(report);
    lines.push(String::new());
    lines.extend(rows(report, &columns));
    lines.push(String::new());
    lines.push("microseconds is the median, and per_second comes from the average. A pipe gets every column.".into());
    lines.extend(method::marks(report));
    if report.is_of_kernels() {
        for family in compact::families(report) {
            lines.push(format!("In {}, one call covers:", family[0].set.family()));
            lines.extend(method::coverage(family).iter().map(|note| format!("  {note}")));
        }
    }
    lines
}

fn rows(report: &Report, columns: &[Column]) -> Vec<String> {
    let mut rows: Vec<_> = table::lines(columns).collect();
    for (row, result) in rows[1..].iter_mut().zip(&report.results) {
        if result.has_caveat() {
            *row += CAVEAT_MARK;
        }
    }
    rows
}

fn text(report: &Report, heading: &str, cell: impl Fn(&Measurement) -> &str) -> Column {
    Column::of_text(heading, report.results.iter().map(cell))
}

fn numbers(report: &Report, heading: &str, cell: impl Fn(&Measurement) -> String) -> Column {
    Column::of_numbers(heading, report.results.iter().map(cell))
}

fn or_dash(value: Option<f64>) -> String {
    value.map_or("-".into(), |value| format!("{value:.2}"))
}

fn first_columns(report: &Report) -> Vec<Column> {
    let mut columns = vec![
        text(report, "algorithm", |it| &it.algorithm),
        text(report, "operation", |it| it.operation.name),
        numbers(report, "median", |it| it.median.to_string()),
        numbers(report, "average", |it| it.average.to_string()),
        numbers(report, "iterations", |it| it.iterations.to_string()),
    ];
    if report.results.iter().any(|it| it.backend != report.results[0].backend) {
        columns.push(text(report, "backend", |it| it.backend));
    }
    columns
}

fn spread(report: &Report) -> Column {
    let percent = |it: &Measurement| 50.0 * (it.upper_quartile - it.lower_quartile) as f64 / it.median.max(1) as f64;
    numbers(report, "spread", |it| format!("{:.0}%", percent(it)))
}

fn microseconds(report: &Report) -> Column {
    let decimals = if report.is_of_kernels() { 3 } else { 1 };
    numbers(report, "microseconds", |it| format!("{:.decimals$}", it.microseconds))
}

fn attempts(report: &Report) -> Column {
    numbers(report, "attempts", |it| or_dash(it.attempts))
}

fn per_second(report: &Report) -> Column {
    let decimals = |it: &Measurement| if it.per_second < 100.0 { 1 } else { 0 };
    numbers(report, "per_second", |it| format!("{:.*}", decimals(it), it.per_second))
}

fn of_speedups(report: &Report, heading: &str, figure: impl Fn(Speedup) -> Option<f64>) -> Column {
    numbers(report, heading, |it| or_dash(it.speedup.and_then(&figure)))
}

fn speedup_range(report: &Report) -> Column {
    numbers(report, "range", |it| match it.speedup.and_then(|it| it.speedup_low.zip(it.speedup_high)) {
        Some((low, high)) => format!("{low:.2}-{high:.2}"),
        None => "-".into(),
    })
}
