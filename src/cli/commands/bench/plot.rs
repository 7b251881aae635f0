//! The results as an SVG chart: a panel for each operation, and a row for each set and back end.
//!
//! It has a white ground of its own, so it reads the same on a dark page.

use std::fmt::Write;

use super::results::{Measurement, Report, distinct};

/// What every plot starts with, so that a later one may replace it.
pub const START: &str = "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"qtesla-bench\"";

const MARGIN: f64 = 16.0;
const LABELS: f64 = 232.0;
const PANEL: f64 = 176.0;
/// A panel has its figures, then its axis, then a gap.
const FIGURES: f64 = 44.0;
const AXIS: f64 = 108.0;
const ROW: f64 = 19.0;
const INK: &str = "#1f2328";
const FAINT_INK: &str = "#59636e";
/// For back ends. People with any common colour blindness can tell them apart.
const COLOURS: [&str; 6] = ["#0072b2", "#d55e00", "#009e73", "#aa4499", "#997700", "#555555"];

pub fn draw(report: &Report) -> String {
    let mut svg = Svg { text: String::new(), backends: distinct(report.results.iter().map(|it| it.backend)) };
    let Report { processor, unit, counter_hz, version, compiler, .. } = report;
    let title = format!("Median {unit}, with a bar between the quartiles. Left is faster; the scale is logarithmic.");
    svg.label(MARGIN, 26.0, &format!("font-size=\"14\" font-weight=\"600\" fill=\"{INK}\""), &title);
    let threads = report.results.iter().map(|it| it.threads).max().unwrap_or(1);
    let machine = format!(
        "{processor}, counter at {:.2} GHz, {threads} thread(s), qtesla {version}, {compiler}",
        *counter_hz as f64 / 1e9
    );
    svg.label(MARGIN, 44.0, &format!("fill=\"{FAINT_INK}\""), &machine);

    let is_exchange = |it: &&Measurement| matches!(it.operation, "offer" | "accept" | "finish");
    let (exchanges, signatures): (Vec<_>, Vec<_>) = report.results.iter().partition(is_exchange);
    let (mut bottom, mut panels) = (52.0, 3);
    if let Some(sign) = &report.disturbed {
        svg.label(
            MARGIN,
            bottom + 10.0,
            &format!("fill=\"{INK}\""),
            &format!("Other work disturbed this run: {sign}."),
        );
        bottom += 18.0;
    }
    for band in [signatures, exchanges].into_iter().filter(|band| !band.is_empty()) {
        bottom = svg.band(&band, bottom);
        panels = panels.max(distinct(band.iter().map(|it| it.operation)).len());
    }

    let (width, height) = (2.0 * MARGIN + LABELS + PANEL * panels as f64, bottom + MARGIN / 2.0);
    format!(
        "{START} width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" role=\"img\" \
         font-family=\"Helvetica, Arial, sans-serif\" font-size=\"12\">\n<title>{title}</title>\n\
         <rect width=\"{width}\" height=\"{height}\" rx=\"8\" fill=\"#ffffff\"/>\n{}</svg>\n",
        svg.text
    )
}

struct Svg {
    text: String,
    backends: Vec<&'static str>,
}

impl Svg {
    /// Draws sets that have the same operations, from `top` down. Returns where it ends.
    fn band(&mut self, results: &[&Measurement], top: f64) -> f64 {
        let rows = distinct(results.iter().map(|it| (it.algorithm.as_str(), it.backend)));
        let operations = distinct(results.iter().map(|it| it.operation));
        let middle_of = |row: usize| top + 36.0 + ROW * (row as f64 + 0.5);
        let bottom = middle_of(rows.len()) - ROW / 2.0;

        let sets = distinct(rows.iter().map(|&(algorithm, _)| algorithm));
        for (row, &(algorithm, backend)) in rows.iter().enumerate() {
            let y = middle_of(row);
            if sets.iter().step_by(2).any(|&shaded| shaded == algorithm) {
                self.bar(MARGIN - 4.0, LABELS + PANEL * operations.len() as f64 + 4.0, y, ROW, "fill=\"#f2f4f7\"");
            }
            if row == 0 || rows[row - 1].0 != algorithm {
                self.label(MARGIN, y + 4.0, &format!("fill=\"{INK}\""), algorithm);
            }
            let style = format!("font-size=\"11\" text-anchor=\"end\" fill=\"{}\"", self.colour_of(backend));
            self.label(MARGIN + LABELS - 14.0, y + 4.0, &style, backend.trim_end_matches("-ml-dsa"));
        }

        for (panel, &operation) in operations.iter().enumerate() {
            let results: Vec<_> = results.iter().filter(|it| it.operation == operation).collect();
            let scale = Scale::around(&results, MARGIN + LABELS + PANEL * panel as f64);
            self.label(scale.left, top + 26.0, &format!("font-weight=\"600\" fill=\"{INK}\""), operation);
            for tick in scale.ticks() {
                let (x, height) = (scale.place_of(tick), bottom - top - 36.0);
                self.bar(x - 0.5, 1.0, bottom - height / 2.0, height, "fill=\"#d1d9e0\"");
                self.label(
                    x,
                    bottom + 14.0,
                    &format!("font-size=\"10\" text-anchor=\"middle\" fill=\"{FAINT_INK}\""),
                    &short(tick),
                );
            }
            for it in results {
                let row =
                    rows.iter().position(|&row| row == (&it.algorithm, it.backend)).expect("each result has a row");
                self.mark(it, &scale, middle_of(row));
            }
        }
        bottom + 20.0
    }

    fn mark(&mut self, it: &Measurement, scale: &Scale, y: f64) {
        let colour = self.colour_of(it.backend);
        let [low, median, high] = [it.lower_quartile, it.median, it.upper_quartile].map(|time| scale.place_of(time));
        self.bar(low, high - low, y, 8.0, &format!("fill=\"{colour}\" opacity=\"0.4\""));
        let _ = writeln!(self.text, "<circle cx=\"{median:.1}\" cy=\"{y}\" r=\"3.2\" fill=\"{colour}\"/>");
        let style = format!("font-size=\"11\" text-anchor=\"end\" fill=\"{INK}\"");
        self.label(scale.left + FIGURES - 10.0, y + 4.0, &style, &short(it.median));
    }

    fn colour_of(&self, backend: &str) -> &'static str {
        COLOURS[self.backends.iter().position(|&other| other == backend).unwrap_or(0) % COLOURS.len()]
    }

    fn bar(&mut self, left: f64, width: f64, middle: f64, height: f64, style: &str) {
        let top = middle - height / 2.0;
        let _ =
            writeln!(self.text, "<rect x=\"{left:.1}\" y=\"{top}\" width=\"{width:.1}\" height=\"{height}\" {style}/>");
    }

    fn label(&mut self, x: f64, y: f64, style: &str, text: &str) {
        let text = crate::cli::terminal::text::escaped(text).replace('&', "&amp;").replace('<', "&lt;");
        let _ = writeln!(self.text, "<text x=\"{x:.1}\" y=\"{y}\" {style}>{text}</text>");
    }
}

/// An axis from one power of ten to another.
struct Scale {
    left: f64,
    lowest: u32,
    decades: u32,
}

impl Scale {
    fn around(results: &[&&Measurement], left: f64) -> Self {
        let lowest = results.iter().map(|it| it.lower_quartile.max(1).ilog10()).min().unwrap_or(0);
        let highest = results.iter().map(|it| it.upper_quartile.max(1).ilog10() + 1).max().unwrap_or(1);
        Self { left, lowest, decades: highest - lowest }
    }

    fn ticks(&self) -> impl Iterator<Item = u64> + use<> {
        (self.lowest..=self.lowest + self.decades)
            .step_by(self.decades.div_ceil(4) as usize)
            .map(|power| 10u64.pow(power))
    }

    fn place_of(&self, time: u64) -> f64 {
        self.left + FIGURES + AXIS * ((time.max(1) as f64).log10() - f64::from(self.lowest)) / f64::from(self.decades)
    }
}

/// Such as `9.12k` or `765k`.
fn short(value: u64) -> String {
    let digits = value.max(1).ilog10();
    let thousands = (digits / 3).min(4);
    let number = format!("{:.*}", 2 - digits as usize % 3, value as f64 / 1000u64.pow(thousands) as f64);
    let is_round = value == 10u64.pow(digits);
    let number = if is_round { number.split('.').next().unwrap_or_default() } else { &number };
    format!("{number}{}", ["", "k", "M", "G", "T"][thousands as usize])
}

#[test]
fn numbers_are_shortened() {
    assert_eq!([9_120, 10_000, 764_800, 1_230_300].map(short), ["9.12k", "10k", "765k", "1.23M"]);
}
