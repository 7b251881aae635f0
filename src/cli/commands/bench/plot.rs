//! The results as an SVG chart, as wide as a page of text: a panel for each operation, one below
//! the other, with a row for each set and back end.
//!
//! It has a white ground of its own, so it reads the same on a dark page.

use std::fmt::Write;

use super::method::{self, CAVEAT};
use super::results::{Measurement, Report, distinct};
use super::scale::{Scale, short};
use crate::cli::terminal::text::escaped;

/// What every plot starts with, so that a later one may replace it.
pub const START: &str = "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"qtesla-bench\"";

const WIDTH: f64 = 760.0;
const MARGIN: f64 = 16.0;
/// Where a row's back end ends, where its figure ends, and where the axis starts and ends.
const BACKEND_END: f64 = 286.0;
const FIGURE_END: f64 = 336.0;
const AXIS: [f64; 2] = [356.0, WIDTH - 2.0 * MARGIN];
const ROW: f64 = 18.0;

const PLAIN: &str = "fill=\"#1f2328\"";
const BOLD: &str = "fill=\"#1f2328\" font-size=\"13\" font-weight=\"600\"";
const FAINT: &str = "fill=\"#59636e\" font-size=\"11\"";
/// For back ends. People with any common colour blindness can tell them apart.
const COLOURS: [&str; 6] = ["#0072b2", "#d55e00", "#009e73", "#aa4499", "#997700", "#555555"];

pub fn draw(report: &Report) -> String {
    let Report { processor, unit, message_bytes, results, .. } = report;
    let mut svg = Svg { text: String::new(), backends: distinct(results.iter().map(|it| it.backend)), bottom: 8.0 };
    // Steps of one name share a panel only where they cover the same work.
    let title = |it: &Measurement| {
        let figure = if it.operation.retries { "average" } else { "median" };
        (format!("{}: {figure} {unit}", it.operation.name), it.kernel.map(|kernel| kernel.covers))
    };
    for panel in distinct(results.iter().map(title)) {
        svg.panel(&panel.0, panel.1, &results.iter().filter(|it| title(it) == panel).collect::<Vec<_>>());
    }

    let messages = if report.is_of_kernels() { String::new() } else { format!(", messages of {message_bytes} bytes") };
    svg.note("Left is faster, on logarithmic scales. A bar spans the quartiles.");
    svg.note(&format!("{processor}, {}{messages}", method::threads(report)));
    svg.note(&format!("Unit: {}", method::clocks(report)));
    svg.note(&method::program(report));
    if let Some(note) = method::code_of_ml_dsa(report) {
        svg.note(&note);
    }
    if results.iter().any(Measurement::has_caveat) {
        svg.note(CAVEAT);
    }
    if let Some(note) = method::disturbance(report) {
        svg.note(&note);
    }

    let height = svg.bottom + MARGIN;
    format!(
        "{START} width=\"{WIDTH}\" height=\"{height}\" viewBox=\"0 0 {WIDTH} {height}\" role=\"img\" \
         font-family=\"Helvetica, Arial, sans-serif\" font-size=\"12\">\n<title>The {unit} of each operation</title>\n\
         <rect width=\"{WIDTH}\" height=\"{height}\" rx=\"8\" fill=\"#ffffff\"/>\n{}</svg>\n",
        svg.text
    )
}

struct Svg {
    text: String,
    backends: Vec<&'static str>,
    /// Where what is drawn so far ends.
    bottom: f64,
}

impl Svg {
    fn panel(&mut self, title: &str, covers: Option<&str>, results: &[&Measurement]) {
        self.label(MARGIN, self.bottom + 18.0, BOLD, title);
        if let Some(covers) = covers {
            self.label(WIDTH - MARGIN, self.bottom + 18.0, &format!("{FAINT} text-anchor=\"end\""), covers);
        }
        let (top, height) = (self.bottom + 26.0, ROW * results.len() as f64);
        let rows = || results.iter().enumerate().map(|(row, it)| (it, top + ROW * (row as f64 + 0.5)));
        let sets = distinct(results.iter().map(|it| &it.algorithm));
        for (_, y) in rows().filter(|(it, _)| sets.iter().step_by(2).any(|&shaded| *shaded == it.algorithm)) {
            self.bar(MARGIN - 4.0, WIDTH - 2.0 * MARGIN + 8.0, y, ROW, "fill=\"#f2f4f7\"");
        }

        let scale = Scale::around(results.iter().flat_map(|it| [it.lower_quartile, it.typical(), it.upper_quartile]));
        let place_of = |time| AXIS[0] + (AXIS[1] - AXIS[0]) * scale.share_of(time);
        for &tick in scale.ticks() {
            self.bar(place_of(tick) - 0.5, 1.0, top + height / 2.0, height, "fill=\"#d1d9e0\"");
            self.label(
                place_of(tick),
                top + height + 13.0,
                &format!("{FAINT} text-anchor=\"middle\""),
                &short(tick, 1),
            );
        }
        for (it, y) in rows() {
            self.row(it, y, [it.lower_quartile, it.typical(), it.upper_quartile].map(place_of));
        }
        self.bottom = top + height + 18.0;
    }

    fn row(&mut self, it: &Measurement, y: f64, [low, typical, high]: [f64; 3]) {
        let position = self.backends.iter().position(|&other| other == it.backend).unwrap_or(0);
        let colour = format!("fill=\"{}\"", COLOURS[position % COLOURS.len()]);
        self.label(MARGIN, y + 4.0, PLAIN, &it.marked_name());
        self.label(BACKEND_END, y + 4.0, &format!("{colour} font-size=\"11\" text-anchor=\"end\""), it.backend);
        self.label(FIGURE_END, y + 4.0, &format!("{PLAIN} text-anchor=\"end\""), &short(it.typical(), 3));
        self.bar(low, high - low, y, 8.0, &format!("{colour} opacity=\"0.35\""));
        let _ = writeln!(self.text, "<circle cx=\"{typical:.1}\" cy=\"{y}\" r=\"3.5\" {colour}/>");
    }

    fn note(&mut self, text: &str) {
        self.bottom += 15.0;
        self.label(MARGIN, self.bottom, FAINT, text);
    }

    fn bar(&mut self, left: f64, width: f64, middle: f64, height: f64, style: &str) {
        let top = middle - height / 2.0;
        let _ =
            writeln!(self.text, "<rect x=\"{left:.1}\" y=\"{top}\" width=\"{width:.1}\" height=\"{height}\" {style}/>");
    }

    fn label(&mut self, x: f64, y: f64, style: &str, text: &str) {
        let text = escaped(text).replace('&', "&amp;").replace('<', "&lt;");
        let _ = writeln!(self.text, "<text x=\"{x:.1}\" y=\"{y}\" {style}>{text}</text>");
    }
}
