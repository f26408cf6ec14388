//! A run's summary for a GitHub job, with the tests that were left out by name.

use std::env;
use std::fs::OpenOptions;
use std::io::{self, Write};

use prio_plan::PlannedTest;
use prio_report::as_markdown_text;
use prio_session::Summary;

use super::last_line::last_line;

/// GitHub drops a summary of over 1 MiB.
const MAX_ROWS: usize = 300;

/// A plain run with no warning adds nothing.
pub(super) fn add_to_github_summary(summary: &Summary) -> io::Result<()> {
    let path = env::var_os("GITHUB_STEP_SUMMARY").unwrap_or_default();
    let is_plain = summary.cut.is_none() && summary.warnings.is_empty() && summary.doubt.is_none();
    if path.is_empty() || is_plain {
        return Ok(());
    }
    OpenOptions::new().create(true).append(true).open(path)?.write_all(page(summary).as_bytes())
}

fn page(summary: &Summary) -> String {
    let mut paragraphs = Vec::from_iter(last_line(summary));
    for note in &summary.notes {
        paragraphs.push(note.to_string());
    }
    for warning in &summary.warnings {
        paragraphs.push(format!("Warning: {warning}"));
    }
    let mut page = String::from("### prio\n\n");
    for paragraph in paragraphs {
        page += &format!("<p>{}</p>\n\n", as_markdown_text(&paragraph));
    }
    if let Some(cut) = &summary.cut
        && !cut.left_out.is_empty()
    {
        page += &table_of(&cut.left_out);
    }
    page
}

fn table_of(left_out: &[PlannedTest]) -> String {
    let mut table =
        String::from("<details><summary>Left out</summary>\n\n| Test | Why |\n|---|---|\n");
    for test in left_out.iter().take(MAX_ROWS) {
        table += &format!(
            "| <code>{}</code> | {} |\n",
            as_markdown_text(&test.id),
            as_markdown_text(&test.reason)
        );
    }
    if left_out.len() > MAX_ROWS {
        table += &format!("| and {} more | |\n", left_out.len() - MAX_ROWS);
    }
    table + "\n</details>\n\n"
}
