//! Tables as LaTeX, to `\input` into a paper that uses the package `booktabs`.

use crate::table::{Grid, Table};
use crate::text::Text;

/// A `tabular` cannot break across pages, so a longer table becomes several.
const MOST_ROWS: usize = 40;
/// A column of words with a longer cell than this is set as a paragraph.
const LONGEST_LINE: usize = 48;
/// A longer title has a line for each word, or it would make its column of numbers too wide.
const LONGEST_TITLE: usize = 15;

pub(crate) fn table(table: &Table) -> String {
    let mut latex = format!("% {}\n% Needs \\usepackage{{booktabs}}.\n", table.caption());
    for part in table.parts() {
        for rows in part.rows.chunks(MOST_ROWS) {
            latex += &tabular(&part, rows);
        }
    }
    latex
}

fn tabular(grid: &Grid, rows: &[Vec<Text>]) -> String {
    let columns: String =
        (0..grid.head.len()).map(|column| alignment(grid, rows, column)).collect();
    let head = line(&grid.head, title);
    let body: String = rows.iter().map(|row| line(row, cell)).collect();
    format!(
        "\n\\noindent\\begin{{tabular}}{{{columns}}}\n\\toprule\n{head}\\midrule\n{body}\\bottomrule\n\\end{{tabular}}\n"
    )
}

fn alignment(grid: &Grid, rows: &[Vec<Text>], column: usize) -> &'static str {
    if column >= grid.labels {
        return "r";
    }
    let is_long = rows.iter().any(|row| row[column].plain().len() > LONGEST_LINE);
    if is_long { "p{0.36\\linewidth}" } else { "l" }
}

fn line(cells: &[Text], set: fn(&Text) -> String) -> String {
    format!("{} \\\\\n", cells.iter().map(set).collect::<Vec<_>>().join(" & "))
}

fn title(text: &Text) -> String {
    let plain = text.plain();
    if plain.len() <= LONGEST_TITLE {
        return cell(text);
    }
    format!("\\shortstack{{{}}}", escape(&plain).replace(' ', "\\\\"))
}

fn cell(text: &Text) -> String {
    let mut latex = String::new();
    for (piece, is_name) in text.pieces() {
        if is_name {
            latex += &format!("\\texttt{{{}}}", escape(piece));
        } else {
            latex += &escape(piece);
        }
    }
    latex
}

fn escape(text: &str) -> String {
    let escaped: String = text.chars().map(escape_char).collect();
    escaped.replace("η²", "$\\eta^2$").replace("Â₁₂", "$\\hat{A}_{12}$")
}

fn escape_char(c: char) -> String {
    match c {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{c}"),
        // At the start of a row these would be options of the line break before it.
        '[' | ']' | '*' | '(' => format!("{{{c}}}"),
        '<' | '>' | '|' => format!("${c}$"),
        '\\' => "\\textbackslash{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '−' => "$-$".into(),
        '±' => "$\\pm$".into(),
        '–' => "--".into(),
        '\u{fffd}' => "?".into(),
        _ => c.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn users_text_stays_text() {
        let name = "[1] \\input{x} 50% a_b & ^^M\n";
        let grid =
            Grid::new(1, ["A rather long name", "η²"], [vec![name.into(), "`a_b` −1".into()]]);
        let expected = r"% two lines
% Needs \usepackage{booktabs}.

\noindent\begin{tabular}{lr}
\toprule
\shortstack{A\\rather\\long\\name} & $\eta^2$ \\
\midrule
{[}1{]} \textbackslash{}input\{x\} 50\% a\_b \& \textasciicircum{}\textasciicircum{}M? & \texttt{a\_b} $-$1 \\
\bottomrule
\end{tabular}
";
        assert_eq!(table(&grid.named("", "two `lines`")), expected);
    }
}
