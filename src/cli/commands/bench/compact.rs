//! The compact table: "median (average)" in thousands, as in Table 5 of the qTESLA paper.

use crate::Algorithm;

use super::clock::Clock;
use super::grid::{Cell, Grid, Label, markdown};
use super::method;
use super::results::{Measurement, Report, distinct};

/// Results that belong in one table, because their sets have the same operations or steps.
pub type Family<'a> = Vec<&'a Measurement>;

pub fn for_terminal(report: &Report) -> Vec<String> {
    let mut paragraphs = vec![method::heading_for_terminal(report)];
    for section in sections(report) {
        paragraphs.extend(section.title.map(|title| vec![title]));
        paragraphs.extend(section.grids.iter().map(Grid::for_terminal));
        if !section.coverage.is_empty() {
            let notes = section.coverage.iter().map(|note| format!("  {note}"));
            paragraphs.push(std::iter::once("One call covers:".into()).chain(notes).collect());
        }
    }
    let mut notes = method::marks(report);
    if report.clock != Clock::Core && report.core_hz.is_some() {
        notes.push("To compare with a paper, use --clock core. --long shows more columns.".into());
    }
    paragraphs.push(notes);
    joined(paragraphs)
}

pub fn as_markdown(report: &Report) -> Vec<String> {
    let list = |items: &[String]| items.iter().map(|item| format!("- {}", markdown(item))).collect();
    let mut paragraphs = Vec::new();
    for section in sections(report) {
        paragraphs.extend(section.title.map(|title| vec![markdown(&title)]));
        paragraphs.extend(section.grids.iter().map(Grid::as_markdown));
        if !section.coverage.is_empty() {
            paragraphs.extend([vec!["One call covers:".into()], list(&section.coverage)]);
        }
    }
    paragraphs.extend(method::marks(report).iter().map(|note| vec![markdown(note)]));
    paragraphs.extend([vec!["How this was measured:".into()], list(&method::for_report(report))]);
    joined(paragraphs)
}

fn joined(mut paragraphs: Vec<Vec<String>>) -> Vec<String> {
    paragraphs.retain(|lines| !lines.is_empty());
    paragraphs.join(&String::new())
}

struct Section {
    /// Absent if the last title still holds.
    title: Option<String>,
    grids: Vec<Grid>,
    coverage: Vec<String>,
}

fn sections(report: &Report) -> Vec<Section> {
    let families = families(report);
    let mut sections = Vec::new();

    let mut title = Some(format!("Median (average) in thousands of {}:", report.unit));
    for family in &families {
        let grids = grids(family, times, true);
        sections.push(Section { title: title.take(), grids, coverage: method::coverage(family.iter().copied()) });
    }
    if report.has_baseline() {
        let mut title = Some("Speedup over the baseline, from averages for signing and medians otherwise:".into());
        for family in &families {
            sections.push(Section { title: title.take(), grids: grids(family, speedup, false), coverage: Vec::new() });
        }
    }
    sections
}

/// The default set comes first, and the others keep their order.
pub fn families(report: &Report) -> Vec<Family<'_>> {
    let mut results: Vec<_> = report.results.iter().collect();
    results.sort_by_key(|it| !is_default(it));
    let family_of = |it: &Measurement| {
        if it.kernel.is_some() {
            scheme(it)
        } else if matches!(it.operation, "offer" | "accept" | "finish") {
            "key exchange"
        } else {
            "signature"
        }
    };
    let members = |family| results.iter().copied().filter(|it| family_of(it) == family).collect();
    distinct(results.iter().map(|it| family_of(it))).into_iter().map(members).collect()
}

/// For the results of `--kernels`.
pub fn scheme_of(family: &Family) -> &'static str {
    scheme(family[0])
}

fn scheme(it: &Measurement) -> &'static str {
    let signatures = ["qTESLA", "TESLA#", "TESLA"];
    signatures.into_iter().find(|scheme| it.algorithm.starts_with(scheme)).unwrap_or("NewHope and JarJar")
}

fn is_default(it: &Measurement) -> bool {
    it.algorithm == Algorithm::default().to_string()
}

fn name(it: &Measurement) -> String {
    let mark = if is_default(it) {
        " (default)"
    } else if it.has_caveat() {
        " *"
    } else {
        ""
    };
    format!("{}{mark}", it.algorithm)
}

fn grids(family: &Family, cell: fn(&Measurement) -> Cell, with_gains: bool) -> Vec<Grid> {
    let has_several_backends =
        family.windows(2).any(|pair| pair[0].algorithm == pair[1].algorithm && pair[0].backend != pair[1].backend);
    let step = |it: &Measurement| Label { name: it.operation.into(), backend: None };

    if family[0].kernel.is_none() {
        let mut grid = Grid::new("set");
        for it in family {
            grid.set(
                Label { name: name(it), backend: has_several_backends.then_some(it.backend) },
                it.operation,
                cell(it),
            );
        }
        return vec![grid];
    }
    if !has_several_backends {
        let mut grid = Grid::new("step");
        for it in family {
            grid.set(step(it), name(it), cell(it));
        }
        return vec![grid];
    }
    let mut grids = Vec::new();
    for set in family.chunk_by(|a, b| a.algorithm == b.algorithm) {
        let mut grid = Grid::new(name(set[0]));
        for it in set {
            grid.set(step(it), it.backend, cell(it));
        }
        if with_gains {
            add_gains(&mut grid, set);
        }
        grids.push(grid);
    }
    grids
}

/// How many times as fast as the first back end each of the others is, by the medians.
fn add_gains(grid: &mut Grid, set: &[&Measurement]) {
    for it in set {
        let first = set.iter().find(|other| other.operation == it.operation).unwrap_or(it);
        if first.backend != it.backend {
            let figure = format!("{:.1}x", first.median as f64 / it.median.max(1) as f64);
            let row = Label { name: it.operation.into(), backend: None };
            grid.set(row, format!("{} gain", it.backend), Cell { figure, aside: None });
        }
    }
}

fn times(it: &Measurement) -> Cell {
    Cell { figure: in_thousands(it.median), aside: Some(in_thousands(it.average)) }
}

fn speedup(it: &Measurement) -> Cell {
    Cell { figure: it.marked_speedup().unwrap_or("-".into()), aside: None }
}

/// With at least three significant digits, and commas between groups of three.
fn in_thousands(value: u64) -> String {
    let thousands = value as f64 / 1e3;
    let decimals = match value {
        0..1_000 => 3,
        1_000..9_995 => 2,
        9_995..99_950 => 1,
        _ => return indicatif::HumanCount(thousands.round() as u64).to_string(),
    };
    format!("{thousands:.decimals$}")
}

#[test]
fn figures_are_in_thousands_with_three_digits_or_more() {
    let figures = [412, 7_449, 9_996, 96_149, 99_960, 512_500, 1_868_400, 1_120_629_000].map(in_thousands);
    assert_eq!(figures, ["0.412", "7.45", "10.0", "96.1", "100", "513", "1,868", "1,120,629"]);
}
