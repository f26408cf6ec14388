//! Data to stdout and talk to stderr. Users' text passes through here, and cannot drive a terminal.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};

use comfy_table::{CellAlignment, Table, presets};
pub use prio_formats::printable;
use serde::Serialize;

/// The flag that every command but `run` takes.
#[derive(Clone, clap::Args)]
pub struct Format {
    /// Print one JSON object in place of text
    #[arg(long)]
    pub json: bool,
}

/// A message on stderr, which may have several lines.
pub fn say(message: impl Display) {
    let mut stderr = io::stderr().lock();
    for line in message.to_string().split('\n') {
        // Nobody is left to tell when stderr itself fails.
        let _ = writeln!(stderr, "{}", printable(line));
    }
}

/// The same, marked as a warning.
pub fn warn(message: impl Display) {
    say(format_args!("warning: {message}"));
}

/// Each item as one line on stdout.
pub fn lines(items: impl IntoIterator<Item = impl AsRef<str>>) -> io::Result<()> {
    let mut stdout = BufWriter::new(io::stdout().lock());
    for item in items {
        writeln!(stdout, "{}", printable(item.as_ref()))?;
    }
    stdout.flush()
}

/// The fields of `body` as one object on stdout, after `"schema": 1`.
pub fn json(body: &impl Serialize) -> io::Result<()> {
    #[derive(Serialize)]
    struct Versioned<'a, T> {
        schema: u32,
        #[serde(flatten)]
        body: &'a T,
    }
    let text = serde_json::to_string_pretty(&Versioned { schema: 1, body })?;
    let mut stdout = BufWriter::new(io::stdout().lock());
    // JSON lets DEL and the C1 controls stand raw in a string, and some terminals obey them.
    for piece in text.split_inclusive(is_raw_control) {
        match piece.chars().next_back().filter(|&last| is_raw_control(last)) {
            Some(last) => write!(stdout, "{}\\u{:04x}", piece.trim_end_matches(last), last as u32)?,
            None => stdout.write_all(piece.as_bytes())?,
        }
    }
    writeln!(stdout)?;
    stdout.flush()
}

fn is_raw_control(c: char) -> bool {
    ('\u{7f}'..='\u{9f}').contains(&c)
}

/// A table on stdout. A title that starts with `>` marks a column of numbers, aligned right.
pub fn table(titles: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> io::Result<()> {
    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    table.set_header(titles.iter().map(|title| title.trim_start_matches('>')));
    for row in rows {
        table.add_row(row.iter().map(|cell| printable(cell)));
    }
    for (column, title) in table.column_iter_mut().zip(titles) {
        column.set_padding((0, 2));
        if title.starts_with('>') {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    lines(table.trim_fmt().lines())
}

/// The tables of a comparison under their captions, and then its findings.
pub fn comparison(tables: &[prio_report::Table], findings: &[String]) -> io::Result<()> {
    for shown in tables {
        let title = |(title, is_number): (String, bool)| {
            format!("{}{}", if is_number { ">" } else { "" }, printable(&title))
        };
        let titles: Vec<String> = shown.titles().map(title).collect();
        lines([shown.caption()])?;
        table(&titles.iter().map(String::as_str).collect::<Vec<_>>(), shown.rows())?;
        lines([""])?;
    }
    lines(findings.iter().map(|finding| format!("- {finding}")))
}

/// A share from 0 to 1 as a percentage, or a dash where it is undefined.
pub fn percent(share: Option<f64>) -> String {
    share.map_or_else(|| "-".into(), |share| format!("{:.2}%", share * 100.0))
}
