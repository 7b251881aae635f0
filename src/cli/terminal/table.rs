//! Columns of text.

pub const GAP: &str = "  ";

pub struct Column {
    /// The heading, and then one for each row.
    cells: Vec<String>,
    is_text: bool,
}

impl Column {
    pub fn of_text(heading: &str, cells: impl Iterator<Item = impl ToString>) -> Self {
        Self {
            cells: std::iter::once(heading.into()).chain(cells.map(|cell| cell.to_string())).collect(),
            is_text: true,
        }
    }

    /// They stand on the right.
    pub fn of_numbers(heading: &str, cells: impl Iterator<Item = impl ToString>) -> Self {
        Self { is_text: false, ..Self::of_text(heading, cells) }
    }

    pub fn width(&self) -> usize {
        self.cells.iter().map(String::len).max().unwrap_or(0)
    }
}

pub fn lines(columns: &[Column]) -> impl Iterator<Item = String> {
    let cell = |column: &Column, row: usize| match (&column.cells[row], column.width()) {
        (text, width) if column.is_text => format!("{text:<width$}"),
        (number, width) => format!("{number:>width$}"),
    };
    let line =
        move |row| columns.iter().map(|column| cell(column, row)).collect::<Vec<_>>().join(GAP).trim_end().into();
    (0..columns[0].cells.len()).map(line)
}
