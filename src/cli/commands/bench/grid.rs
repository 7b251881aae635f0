//! A table with named rows and columns, laid out for a terminal or as Markdown.

use super::method::TERMINAL_COLUMNS;
use super::results::distinct;
use crate::cli::terminal::table::{self, Column};

#[derive(Clone, PartialEq)]
pub struct Label {
    pub name: String,
    /// Present where a set has several rows.
    pub backend: Option<&'static str>,
}

pub struct Cell {
    pub figure: String,
    /// A second figure, which is shown in brackets.
    pub aside: Option<String>,
}

/// Rows and columns are in the order of their first cells.
pub struct Grid {
    /// The heading of the labels.
    corner: String,
    cells: Vec<(Label, String, Cell)>,
    /// The column that starts a new part if the table is too wide.
    break_before: Option<&'static str>,
}

impl Grid {
    pub fn new(corner: impl Into<String>) -> Self {
        Self { corner: corner.into(), cells: Vec::new(), break_before: None }
    }

    pub fn prefer_break_before(&mut self, column: &'static str) {
        self.break_before.get_or_insert(column);
    }

    pub fn set(&mut self, row: Label, column: impl Into<String>, cell: Cell) {
        self.cells.push((row, column.into(), cell));
    }

    fn headings(&self) -> Vec<&str> {
        distinct(self.cells.iter().map(|(_, column, _)| column.as_str()))
    }

    /// The rows that have a cell under one of these headings.
    fn labels(&self, headings: &[&str]) -> Vec<&Label> {
        distinct(self.cells.iter().filter(|(_, column, _)| headings.contains(&column.as_str())).map(|(row, ..)| row))
    }

    fn get(&self, label: &Label, heading: &str) -> Option<&Cell> {
        self.cells.iter().find(|(row, column, _)| row == label && column == heading).map(|(.., cell)| cell)
    }

    /// A table that is too wide is split into parts, one below the other.
    pub fn for_terminal(&self) -> Vec<String> {
        let headings = self.headings();
        match headings.iter().position(|&heading| Some(heading) == self.break_before) {
            Some(at) if !fits(&self.aligned(&headings)) => {
                [self.in_even_parts(&headings[..at]), self.in_even_parts(&headings[at..])].join(&String::new())
            }
            _ => self.in_even_parts(&headings),
        }
    }

    /// As few as fit.
    fn in_even_parts(&self, headings: &[&str]) -> Vec<String> {
        let mut lines = Vec::new();
        for parts in 1..=headings.len() {
            let parts = headings.chunks(headings.len().div_ceil(parts)).map(|headings| self.aligned(headings));
            lines = parts.collect::<Vec<_>>().join(&String::new());
            if fits(&lines) {
                break;
            }
        }
        lines
    }

    fn aligned(&self, headings: &[&str]) -> Vec<String> {
        // Back ends are indented below a line with their set's name, which has no cells.
        let mut rows: Vec<(String, Option<&Label>)> = Vec::new();
        for labels in self.labels(headings).chunk_by(|a, b| a.name == b.name) {
            if labels[0].backend.is_some() {
                rows.push((labels[0].name.clone(), None));
            }
            for &label in labels {
                rows.push((label.backend.map_or(label.name.clone(), |backend| format!("  {backend}")), Some(label)));
            }
        }

        let mut columns = vec![Column::of_text(&self.corner, rows.iter().map(|(name, _)| name))];
        for heading in headings {
            let cells = self.cells.iter().filter(|(_, column, _)| column == heading);
            let aside_width = cells.map(|(.., cell)| cell.in_brackets().len()).max().unwrap_or(0);
            let text = |label| match self.get(label, heading) {
                Some(cell) => format!("{}{:>aside_width$}", cell.figure, cell.in_brackets()),
                None => format!("-{:aside_width$}", ""),
            };
            columns.push(Column::of_numbers(heading, rows.iter().map(|(_, label)| label.map_or(String::new(), text))));
        }
        table::lines(&columns).collect()
    }

    pub fn as_markdown(&self) -> Vec<String> {
        let headings = self.headings();
        let labels = self.labels(&headings);
        let has_backends = labels.iter().any(|label| label.backend.is_some());
        let line = |name: &str, backend: &str, cells: Vec<String>| {
            let mut line = format!("| {} |", markdown(name));
            if has_backends {
                line += &format!(" {backend} |");
            }
            for cell in cells {
                line += &format!(" {} |", markdown(&cell));
            }
            line
        };

        let mut lines = vec![
            line(&self.corner, "back end", headings.iter().map(|&heading| heading.into()).collect()),
            format!("|{}{}", "---|".repeat(1 + usize::from(has_backends)), "--:|".repeat(headings.len())),
        ];
        for label in labels {
            let text = |heading: &&str| match self.get(label, heading) {
                Some(cell) => format!("{}{}", cell.figure, cell.in_brackets()),
                None => "-".into(),
            };
            lines.push(line(&label.name, label.backend.unwrap_or(""), headings.iter().map(text).collect()));
        }
        lines
    }
}

fn fits(lines: &[String]) -> bool {
    lines.iter().all(|line| line.len() <= TERMINAL_COLUMNS)
}

impl Cell {
    pub fn plain(figure: String) -> Self {
        Self { figure, aside: None }
    }

    fn in_brackets(&self) -> String {
        self.aside.as_ref().map_or(String::new(), |aside| format!(" ({aside})"))
    }
}

/// `text` with nothing in it that Markdown would take for formatting.
pub fn markdown(text: &str) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        if "\\`*_~|<>[]".contains(c) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    fn label(name: &str, backend: Option<&'static str>) -> Label {
        Label { name: name.into(), backend }
    }

    fn cell(figure: &str, aside: &str) -> Cell {
        Cell { figure: figure.into(), aside: Some(aside.into()) }
    }

    #[test]
    fn both_figures_line_up_and_back_ends_stand_below_their_set() {
        let mut grid = Grid::new("set");
        grid.set(label("A *", Some("portable")), "sign", cell("1,200", "1,350"));
        grid.set(label("A *", Some("avx2")), "sign", cell("300", "340"));
        grid.set(label("A *", Some("avx2")), "verify", cell("7.50", "7.61"));
        let aligned = [
            "set                  sign       verify",
            "A *",
            "  portable  1,200 (1,350)     -",
            "  avx2        300   (340)  7.50 (7.61)",
        ];
        assert_eq!(grid.for_terminal(), aligned);
        let markdown = [
            "| set | back end | sign | verify |",
            "|---|---|--:|--:|",
            "| A \\* | portable | 1,200 (1,350) | - |",
            "| A \\* | avx2 | 300 (340) | 7.50 (7.61) |",
        ];
        assert_eq!(grid.as_markdown(), markdown);
    }

    #[test]
    fn wide_table_is_split_evenly_and_leaves_out_empty_rows() {
        let mut grid = Grid::new("set");
        for heading in ["a", "b", "c", "d", "e"] {
            grid.set(label("wide", None), heading, cell("1,000,000", "1,000,000"));
        }
        grid.set(label("peer", None), "a", cell("1", "1"));
        let words: Vec<_> = grid.for_terminal().iter().map(|line| line.split_whitespace().count()).collect();
        assert_eq!(words, [1 + 3, 1 + 6, 1 + 4, 0, 1 + 2, 1 + 4]);
        grid.prefer_break_before("c");
        assert!(grid.for_terminal()[0].ends_with(" b"));
    }
}
