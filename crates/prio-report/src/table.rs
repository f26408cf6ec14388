//! A table of plain text, for a page, a paper and a terminal.

use crate::text::{Text, texts};

/// So many columns of numbers fit across a printed page.
const MOST_NUMBERS: usize = 7;

/// A named table with its caption.
pub struct Table {
    /// The stem of its LaTeX file. It is empty on a page that stands alone.
    pub(crate) name: String,
    pub(crate) caption: Text,
    pub(crate) whole: Grid,
}

#[derive(Clone)]
pub(crate) struct Grid {
    pub(crate) head: Vec<Text>,
    pub(crate) rows: Vec<Vec<Text>>,
    /// How many of the first columns hold words. The others hold numbers.
    pub(crate) labels: usize,
}

impl Grid {
    pub(crate) fn new(
        labels: usize,
        head: impl IntoIterator<Item = impl Into<Text>>,
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> Self {
        Self { head: texts(head), rows: rows.into_iter().map(texts).collect(), labels }
    }

    pub(crate) fn named(self, name: impl Into<String>, caption: impl Into<Text>) -> Table {
        Table { name: name.into(), caption: caption.into(), whole: self }
    }

    /// The columns of words, and then the columns `numbers`.
    fn part(&self, numbers: &[usize]) -> Self {
        let columns: Vec<usize> = (0..self.labels).chain(numbers.iter().copied()).collect();
        let rows = self.rows.iter().map(|row| cells_in(row, &columns)).collect();
        Self { head: cells_in(&self.head, &columns), rows, labels: self.labels }
    }
}

fn cells_in(row: &[Text], columns: &[usize]) -> Vec<Text> {
    columns.iter().map(|&column| row[column].clone()).collect()
}

impl Table {
    /// The table cut into parts of even width that each fit a page, and repeat the labels.
    pub(crate) fn parts(&self) -> Vec<Grid> {
        let numbers: Vec<usize> = (self.whole.labels..self.whole.head.len()).collect();
        if numbers.len() <= MOST_NUMBERS {
            return vec![self.whole.clone()];
        }
        let width = numbers.len().div_ceil(numbers.len().div_ceil(MOST_NUMBERS));
        numbers.chunks(width).map(|numbers| self.whole.part(numbers)).collect()
    }

    /// The caption without markup.
    pub fn caption(&self) -> String {
        self.caption.plain()
    }

    /// Each column's title, and whether it holds numbers.
    pub fn titles(&self) -> impl Iterator<Item = (String, bool)> {
        let titles = self.whole.head.iter().enumerate();
        titles.map(|(column, title)| (title.plain(), column >= self.whole.labels))
    }

    /// The cells without markup.
    pub fn rows(&self) -> impl Iterator<Item = Vec<String>> {
        self.whole.rows.iter().map(|row| row.iter().map(Text::plain).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first_row(part: &Grid) -> String {
        Vec::from_iter(part.rows[0].iter().map(Text::plain)).join(" ")
    }

    #[test]
    fn a_wide_table_is_cut_into_even_parts_that_lose_no_column() {
        let cells = Vec::from_iter((0..16).map(|column| column.to_string()));
        let parts = Grid::new(1, &cells, [cells.clone()]).named("", "").parts();
        let expected = ["0 1 2 3 4 5", "0 6 7 8 9 10", "0 11 12 13 14 15"];
        assert_eq!(Vec::from_iter(parts.iter().map(first_row)), expected);
    }
}
