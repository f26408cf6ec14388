//! A page as Markdown, for the summary of a CI job. Figures are left out.

use crate::page::{Block, Page};
use crate::table::Grid;
use crate::text::Text;

/// `text` with nothing left that Markdown or HTML would act on.
pub fn as_markdown_text(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        if character.is_control() {
            escaped.push(' ');
        } else if "<>&|\\`*_[]~$".contains(character) {
            escaped += &format!("&#{};", character as u32);
        } else {
            escaped.push(character);
        }
    }
    escaped
}

pub(crate) fn of_page(page: &Page) -> String {
    let mut parts = vec![format!("## {}", as_markdown_text(&page.title)), line(&page.subtitle)];
    parts.extend(page.warning.iter().map(|warning| format!("**{}**", line(warning))));
    for (heading, blocks) in page.sections.iter().filter(|(_, blocks)| !blocks.is_empty()) {
        parts.push(format!("### {heading}"));
        for block in blocks {
            match block {
                Block::Paragraph(text) => parts.push(line(text)),
                Block::Table(table) => parts.extend([line(&table.caption), grid(&table.whole)]),
                _ => {}
            }
        }
    }
    parts.join("\n\n") + "\n"
}

fn line(text: &Text) -> String {
    let mut line = String::new();
    for (piece, is_name) in text.pieces() {
        let piece = as_markdown_text(piece);
        line += &if is_name { format!("<code>{piece}</code>") } else { piece };
    }
    line
}

fn grid(grid: &Grid) -> String {
    let rule = (0..grid.head.len()).map(|column| if column < grid.labels { "---" } else { "--:" });
    let mut lines = vec![row(&grid.head), format!("|{}|", Vec::from_iter(rule).join("|"))];
    lines.extend(grid.rows.iter().map(|cells| row(cells)));
    lines.join("\n")
}

fn row(cells: &[Text]) -> String {
    format!("| {} |", Vec::from_iter(cells.iter().map(line)).join(" | "))
}
