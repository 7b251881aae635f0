//! The compact table: "median (average)" in thousands, as in Table 5 of the qTESLA paper.

use indicatif::HumanCount;

use super::clock::Clock;
use super::grid::{Cell, Grid, Label, markdown};
use super::method;
use super::results::{Measurement, Report, distinct};
use super::sets::Set;
use crate::Algorithm;

/// Results that belong in one table, because their sets have the same operations or steps.
pub type Family<'a> = Vec<&'a Measurement>;

/// The headings of the claimed NIST category, and of the bytes in a public key and a signature.
type FactHeadings = [&'static str; 3];

pub fn for_terminal(report: &Report) -> Vec<String> {
    let mut paragraphs = vec![method::heading_for_terminal(report)];
    for section in sections(report, ["NIST", "key", "signature"]) {
        paragraphs.extend(section.title.map(|title| vec![title]));
        paragraphs.extend(section.grids.iter().map(Grid::for_terminal));
        if !section.coverage.is_empty() {
            let notes = section.coverage.iter().map(|note| format!("  {note}"));
            paragraphs.push(std::iter::once("One call covers:".into()).chain(notes).collect());
        }
    }
    let legend = "NIST is the claimed security category. The sizes of the public key and the signature are in bytes.";
    let mut notes = notes(report, legend);
    if report.clock != Clock::Core && report.core_hz.is_some() {
        notes.push("To compare with a paper, use --clock core. --long shows more columns.".into());
    }
    paragraphs.push(notes);
    joined(paragraphs)
}

pub fn as_markdown(report: &Report) -> Vec<String> {
    let list = |items: &[String]| items.iter().map(|item| format!("- {}", markdown(item))).collect();
    let mut paragraphs = Vec::new();
    for section in sections(report, ["NIST category", "public key", "signature"]) {
        paragraphs.extend(section.title.map(|title| vec![markdown(&title)]));
        paragraphs.extend(section.grids.iter().map(Grid::as_markdown));
        if !section.coverage.is_empty() {
            paragraphs.extend([vec!["One call covers:".into()], list(&section.coverage)]);
        }
    }
    let legend = "The category is the one that the authors claim. Sizes are in bytes.";
    paragraphs.extend(notes(report, legend).iter().map(|note| vec![markdown(note)]));
    paragraphs.extend([vec!["How this was measured:".into()], list(&method::for_report(report))]);
    joined(paragraphs)
}

fn notes(report: &Report, legend_of_facts: &str) -> Vec<String> {
    let mut notes = Vec::new();
    if report.results.iter().any(has_facts) {
        notes.push(legend_of_facts.into());
    }
    notes.extend(method::code_of_ml_dsa(report));
    notes.extend(method::marks(report));
    notes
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

fn sections(report: &Report, fact_headings: FactHeadings) -> Vec<Section> {
    let families = families(report);
    let mut sections = Vec::new();

    let mut title = Some(format!("Median (average) in thousands of {}:", report.unit));
    for family in &families {
        let grids = grids(family, times, Some(fact_headings));
        sections.push(Section { title: title.take(), grids, coverage: method::coverage(family.iter().copied()) });
    }
    if report.has_baseline() {
        let mut title = Some("Speedup over the baseline, from averages for signing and medians otherwise:".into());
        for family in &families {
            sections.push(Section { title: title.take(), grids: grids(family, speedup, None), coverage: Vec::new() });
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
            it.set.family()
        } else if it.set.is_exchange() {
            "key exchange"
        } else {
            "signature"
        }
    };
    let members = |family| results.iter().copied().filter(|it| family_of(it) == family).collect();
    distinct(results.iter().map(|it| family_of(it))).into_iter().map(members).collect()
}

fn is_default(it: &Measurement) -> bool {
    it.set == Set::of(Algorithm::default())
}

fn name(it: &Measurement) -> String {
    if is_default(it) { format!("{} (default)", it.algorithm) } else { it.marked_name() }
}

/// Whether its row shows a category and sizes.
fn has_facts(it: &Measurement) -> bool {
    it.kernel.is_none() && !it.set.is_exchange()
}

fn facts(it: &Measurement) -> [Cell; 3] {
    let numbers = [it.facts.nist_category.map(usize::from), it.facts.public_key_bytes, it.facts.signature_bytes];
    numbers.map(|number| Cell::plain(number.map_or("-".into(), |number| HumanCount(number as u64).to_string())))
}

/// With `fact_headings`, the grids also get what belongs beside times: each set's facts, or each back end's gain.
fn grids(family: &Family, cell: fn(&Measurement) -> Cell, fact_headings: Option<FactHeadings>) -> Vec<Grid> {
    let has_several_backends =
        family.windows(2).any(|pair| pair[0].algorithm == pair[1].algorithm && pair[0].backend != pair[1].backend);
    let step = |it: &Measurement| Label { name: it.operation.name.into(), backend: None };

    if family[0].kernel.is_none() {
        let mut grid = Grid::new("set");
        for it in family {
            let row = Label { name: name(it), backend: has_several_backends.then_some(it.backend) };
            if let Some(headings) = fact_headings.filter(|_| has_facts(it)) {
                headings.into_iter().zip(facts(it)).for_each(|(heading, fact)| grid.set(row.clone(), heading, fact));
            }
            if it.operation.is_prepared {
                grid.prefer_break_before(it.operation.name);
            }
            grid.set(row, it.operation.name, cell(it));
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
        if fact_headings.is_some() {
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
            let row = Label { name: it.operation.name.into(), backend: None };
            grid.set(row, format!("{} gain", it.backend), Cell::plain(figure));
        }
    }
}

fn times(it: &Measurement) -> Cell {
    Cell { figure: in_thousands(it.median), aside: Some(in_thousands(it.average)) }
}

fn speedup(it: &Measurement) -> Cell {
    Cell::plain(it.marked_speedup().unwrap_or("-".into()))
}

/// With at least three significant digits, and commas between groups of three.
fn in_thousands(value: u64) -> String {
    let thousands = value as f64 / 1e3;
    let decimals = match value {
        0..1_000 => 3,
        1_000..9_995 => 2,
        9_995..99_950 => 1,
        _ => return HumanCount(thousands.round() as u64).to_string(),
    };
    format!("{thousands:.decimals$}")
}

#[test]
fn figures_are_in_thousands_with_three_digits_or_more() {
    let figures = [412, 7_449, 9_996, 96_149, 99_960, 512_500, 1_868_400, 1_120_629_000].map(in_thousands);
    assert_eq!(figures, ["0.412", "7.45", "10.0", "96.1", "100", "513", "1,868", "1,120,629"]);
}
