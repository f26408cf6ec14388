//! Finds a table's header and delimiter, and its columns by name.

use super::records::{Records, Row};
use crate::input::Input;
use crate::{Error, Result};

/// How many rows may hold a title and the header.
const ROWS_SEARCHED: usize = 30;

/// The columns that a kind of table has.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Columns {
    pub(crate) required: &'static [&'static str],
    pub(crate) optional: &'static [&'static str],
    /// Whether the first required column may be the leftmost and have no name.
    pub(crate) blank_corner: bool,
}

impl Columns {
    pub(crate) const fn new(
        required: &'static [&'static str],
        optional: &'static [&'static str],
    ) -> Self {
        Self { required, optional, blank_corner: false }
    }

    /// How much `row` looks like the header: the required columns first, then the others.
    fn fit(&self, row: &Row) -> (usize, usize) {
        let titles: Vec<(&str, String)> = row.cells().map(|title| (title, key(title))).collect();
        let required = self.required.iter().filter(|name| best_score(&titles, name) > 0).count();
        let all = self.required.iter().chain(self.optional);
        (required, all.map(|name| best_score(&titles, name)).sum())
    }
}

/// How well any of `titles`, each with its [`key`], spells `name`.
fn best_score(titles: &[(&str, String)], name: &str) -> usize {
    let mut best = 0;
    for (title, key) in titles {
        // A test called `test[1]` must not outdo the header `Test ID` above it.
        let score = likeness(key, name).min(1) + usize::from(title.eq_ignore_ascii_case(name));
        best = best.max(score);
    }
    best
}

/// Where the header is.
#[derive(Debug, Clone, Copy)]
pub(super) struct Layout {
    pub(super) delimiter: u8,
    pub(super) rows_above: usize,
}

/// The row and delimiter that give most of `columns`.
pub(super) fn locate(input: &Input, columns: Columns) -> Result<Layout> {
    let is_csv = input.name.extension().is_some_and(|it| it.eq_ignore_ascii_case("csv"));
    let mut best: Option<((usize, usize), Layout, Row)> = None;
    let mut blank_corner = None;
    for delimiter in if is_csv { *b",;\t" } else { *b"\t,;" } {
        let mut records = Records::new(input.preview(), delimiter);
        let mut row = Row::default();
        let mut corner_allowed = columns.blank_corner;
        for rows_above in 0..ROWS_SEARCHED {
            // A row that cannot be read is met again, and reported, if it matters.
            if !records.read(&mut row).unwrap_or(true) {
                break;
            }
            let fit = columns.fit(&row);
            let layout = Layout { delimiter, rows_above };
            if best.as_ref().is_none_or(|(best, ..)| fit > *best) {
                best = Some((fit, layout, row.clone()));
            }
            let is_wide = row.cells().filter(|cell| !cell.is_empty()).count() > 1;
            if is_wide && std::mem::take(&mut corner_allowed) && row.get(0).is_empty() {
                blank_corner.get_or_insert(layout);
            }
        }
    }
    let Some(((required, _), layout, row)) = best else {
        return Err(Error::invalid(&input.name, None, "the file is empty"));
    };
    if required == columns.required.len() && !row.cells().any(|title| title.contains('\0')) {
        return Ok(layout);
    }
    if input.preview_holds_nul() {
        let cause = "this is not text; save it as CSV in UTF-8, or as `.xlsx`";
        return Err(Error::invalid(&input.name, None, cause));
    }
    blank_corner.ok_or_else(|| {
        let missing = columns.required.iter().filter(|name| matches(&row, name).is_empty());
        let missing: Vec<String> = missing.map(|name| format!("`{name}`")).collect();
        let cause = format!("the header has no column {}", missing.join(" and no "));
        Error::invalid(&input.name, Some(row.line), cause)
    })
}

/// The columns whose titles are closest to `name`. More than one is a doubt.
pub(super) fn matches(header: &Row, name: &str) -> Vec<usize> {
    let likenesses: Vec<usize> = header.cells().map(|title| likeness(&key(title), name)).collect();
    let closest = likenesses.iter().copied().max().unwrap_or(0).max(1);
    (0..header.len()).filter(|&column| likenesses[column] == closest).collect()
}

/// Whether `title` is some spelling of `name`.
pub(crate) fn is_named(title: &str, name: &str) -> bool {
    likeness(&key(title), name) > 0
}

/// A title's letters and digits in lower case, without a unit in brackets.
pub(super) fn key(title: &str) -> String {
    let name = title.split(['(', '[']).next().unwrap_or(title);
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// 2 for the name itself, 1 for a form such as `costs` or `test id`, and 0 for anything else.
fn likeness(key: &str, name: &str) -> usize {
    let name = name.replace(['_', '-'], "");
    let longer = matches!(key.strip_prefix(&name), Some("id" | "name" | "case" | "caseid"));
    let weighed = matches!(name.as_str(), "cost" | "severity" | "criticality")
        && ["test", "fault", "function"].iter().any(|of| key.strip_prefix(of) == Some(&name));
    if key == name {
        2
    } else {
        usize::from(longer || weighed || is_plural(&name, key) || is_plural(key, &name))
    }
}

fn is_plural(singular: &str, plural: &str) -> bool {
    match singular.strip_suffix('y') {
        Some(stem) => plural.strip_prefix(stem) == Some("ies"),
        None => matches!(plural.strip_prefix(singular), Some("s" | "es")),
    }
}
