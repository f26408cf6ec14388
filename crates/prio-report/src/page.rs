//! A page as headed blocks of plain text. The template escapes all of it.

use askama::Template;

use crate::plot::Figure;
use crate::table::Table;
use crate::text::{Text, texts};
use crate::words::printable;
use crate::{File, latex};

pub(crate) enum Block {
    Heading(Text),
    Paragraph(Text),
    List(Vec<Text>),
    Table(Table),
    Figure {
        file: String,
        svg: String,
        caption: Text,
    },
    /// Each claim, its outcome in words, and what was found.
    Claims(Table),
    /// A relative address, its name, and some lines about it.
    Link {
        address: String,
        name: Text,
        lines: Vec<Text>,
    },
}

impl Block {
    pub(crate) fn paragraph(text: impl Into<Text>) -> Self {
        Self::Paragraph(text.into())
    }

    pub(crate) fn list(items: impl IntoIterator<Item = impl Into<Text>>) -> Self {
        Self::List(texts(items))
    }

    /// A figure that also goes to `figures/NAME.svg`, if it has a name.
    pub(crate) fn figure(name: &str, figure: &Figure, caption: impl Into<Text>) -> Self {
        Self::Figure {
            file: if name.is_empty() { String::new() } else { format!("figures/{name}.svg") },
            svg: figure.svg(),
            caption: caption.into(),
        }
    }

    /// The file in which a figure or a table also stands alone.
    fn file(&self) -> Option<File> {
        match self {
            Block::Figure { file, svg, .. } => Some((file.clone(), svg.clone().into_bytes())),
            Block::Table(table) | Block::Claims(table) => {
                Some((format!("tables/{}.tex", table.name), latex::table(table).into_bytes()))
            }
            _ => None,
        }
    }
}

#[derive(Template)]
#[template(path = "page.html")]
pub(crate) struct Page {
    pub(crate) title: String,
    pub(crate) subtitle: Text,
    pub(crate) warning: Option<Text>,
    pub(crate) sections: Vec<(&'static str, Vec<Block>)>,
}

impl Page {
    pub(crate) fn html(mut self) -> String {
        self.title = printable(&self.title);
        self.sections.retain(|(_, blocks)| !blocks.is_empty());
        self.to_string()
    }

    /// `report.html`, and a file for each figure and table in it.
    pub(crate) fn files(self) -> Vec<File> {
        let blocks = self.sections.iter().flat_map(|(_, blocks)| blocks);
        let mut files: Vec<File> = blocks.filter_map(Block::file).collect();
        files.push(("report.html".into(), self.html().into_bytes()));
        files
    }
}
