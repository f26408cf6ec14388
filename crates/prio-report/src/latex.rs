//! Tables as LaTeX, to `\input` into a paper that uses the package `booktabs`.

use crate::page::Text;
use crate::table::{Grid, Table};

/// A `tabular` cannot break across pages, so a longer table becomes several.
const MOST_ROWS: usize = 40;
/// A column of words with a longer cell than this is set as a paragraph.
const LONGEST_LINE: usize = 48;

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
    let is_long = |column: usize| rows.iter().any(|row| row[column].plain().len() > LONGEST_LINE);
    let alignment = |column: usize| match column < grid.labels {
        true if is_long(column) => "p{0.36\\linewidth}",
        true => "l",
        false => "r",
    };
    let columns: String = (0..grid.head.len()).map(alignment).collect();
    let (head, body) = (line(&grid.head), rows.iter().map(|row| line(row)).collect::<String>());
    format!(
        "\n\\begin{{tabular}}{{{columns}}}\n\\toprule\n{head}\\midrule\n{body}\\bottomrule\n\\end{{tabular}}\n"
    )
}

fn line(cells: &[Text]) -> String {
    let piece = |(text, is_name): (&str, bool)| match is_name {
        true => format!("\\texttt{{{}}}", escape(text)),
        false => escape(text),
    };
    let cell = |cell: &Text| cell.pieces().map(piece).collect::<String>();
    format!("{} \\\\\n", cells.iter().map(cell).collect::<Vec<_>>().join(" & "))
}

fn escape(text: &str) -> String {
    let one = |c: char| match c {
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
    };
    let escaped: String = text.chars().map(one).collect();
    escaped.replace("η²", "$\\eta^2$").replace("Â₁₂", "$\\hat{A}_{12}$")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn users_text_stays_text() {
        let name = "[1] \\input{x} 50% a_b & ^^M\n";
        let grid = Grid::new(1, ["Name", "η²"], [vec![name.into(), "`a_b` −1".into()]]);
        let expected = r"% two lines
% Needs \usepackage{booktabs}.

\begin{tabular}{lr}
\toprule
Name & $\eta^2$ \\
\midrule
{[}1{]} \textbackslash{}input\{x\} 50\% a\_b \& \textasciicircum{}\textasciicircum{}M? & \texttt{a\_b} $-$1 \\
\bottomrule
\end{tabular}
";
        assert_eq!(table(&grid.named("", "two `lines`")), expected);
    }
}
