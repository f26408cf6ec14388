//! What prio has saved, cost and missed over a period, in each form that `prio report` has.

mod figures;
mod limits;
mod rankings;
mod time;
mod wording;

use prio_accounts::Statement;
use serde_json::{Value, json};

use self::wording::date;
use crate::markdown;
use crate::page::{Block, Page};
use crate::table::Table;
use crate::verdict::Wording;
use crate::words::counted;

/// A statement with what it takes to tell it.
pub struct StatementReport<'a> {
    /// The project's name.
    pub name: &'a str,
    /// When the period starts, in milliseconds since the Unix epoch, if it has a start.
    pub since: Option<i64>,
    /// Whether some accounts could not be read.
    pub is_incomplete: bool,
    /// Its figures.
    pub statement: &'a Statement,
    /// The price of time.
    pub wording: &'a Wording,
}

/// A piece of a report in a terminal.
pub enum Part {
    /// The title of a section.
    Heading(String),
    /// Some sentences.
    Paragraph(String),
    /// A table with its caption.
    Table(Table),
}

impl StatementReport<'_> {
    /// One file that needs no other.
    pub fn html(&self) -> String {
        self.page().html()
    }

    /// The same without figures.
    pub fn markdown(&self) -> String {
        markdown::of_page(&self.page())
    }

    /// Likewise.
    pub fn parts(&self) -> Vec<Part> {
        let page = self.page();
        let mut parts = vec![Part::Paragraph(page.subtitle.plain())];
        for (heading, blocks) in page.sections.into_iter().filter(|(_, blocks)| !blocks.is_empty())
        {
            parts.push(Part::Heading(heading.into()));
            for block in blocks {
                match block {
                    Block::Paragraph(text) => parts.push(Part::Paragraph(text.plain())),
                    Block::Table(table) => parts.push(Part::Table(table)),
                    _ => {}
                }
            }
        }
        parts
    }

    /// Every figure, with times in seconds.
    pub fn json(&self) -> Value {
        let mut limits = Vec::new();
        for limit in &self.statement.limits {
            let mut row = json!(limit);
            row["cost_model"] = json!(self.wording.figures(&limit.assessment));
            row["cautious_break_even"] = json!(limit.cautious_break_even());
            row["verdict"] = json!(limits::verdict(limit, self.wording).replace('`', ""));
            limits.push(row);
        }
        let mut body = json!(self.statement);
        let net = self.statement.savings.net;
        body["savings"]["net_in_money"] = json!(self.wording.in_money(net));
        body["limits"] = limits.into();
        body["is_incomplete"] = self.is_incomplete.into();
        body["since"] = json!(self.since);
        body
    }

    fn page(&self) -> Page {
        let statement = self.statement;
        let mut page = Page {
            title: format!("What prio saved in {}", self.name),
            subtitle: self.period().into(),
            warning: None,
            sections: Vec::new(),
        };
        if self.is_incomplete {
            page.warning =
                Some("Some runs are missing, as the bucket could not be read whole.".into());
        }
        if statement.jobs == 0 {
            let advice = "Each `prio run` adds to this report. With a bucket, it has the runs of \
                          the whole team. An earlier start, such as `--since all`, may find some.";
            page.sections.push(("Nothing to report yet", vec![Block::paragraph(advice)]));
            return page;
        }
        page.sections = vec![
            ("Time saved", time::saved(statement, self.wording)),
            ("Time to the first failure", time::to_first_failure(statement)),
            ("Misses", limits::misses(statement)),
            ("Does it pay?", limits::verdicts(statement, self.wording)),
            ("What costs most", rankings::tables(statement)),
        ];
        page
    }

    fn period(&self) -> String {
        let Statement { runs, jobs, timeline, .. } = self.statement;
        let (Some((first, _)), Some((last, _))) = (timeline.first(), timeline.last()) else {
            return match self.since {
                Some(since) => format!("There are no runs since {}.", date(since)),
                None => "There are no runs.".into(),
            };
        };
        let mut text = counted(*runs, "run");
        if jobs > runs {
            text += &format!(" in {}", counted(*jobs, "job"));
        }
        if date(*first) == date(*last) {
            return format!("{text} on {}.", date(*first));
        }
        format!("{text}, from {} to {}.", date(*first), date(*last))
    }
}
