//! The files that programs read. Their columns and keys only ever grow.

use std::io;

use prio_formats::CsvWriter;
use serde_json::{Map, Value, json};

use crate::File;

/// A tidy table, which is written as `NAME.csv`.
pub struct Sheet {
    /// Such as `observations`.
    pub name: &'static str,
    /// The columns' names.
    pub header: Vec<&'static str>,
    /// A cell is empty where its value is undefined.
    pub rows: Vec<Vec<String>>,
}

impl Sheet {
    pub(crate) fn new(
        name: &'static str,
        header: &[&'static str],
        rows: impl Iterator<Item = Vec<String>>,
    ) -> Self {
        Self { name, header: header.into(), rows: rows.collect() }
    }

    pub(crate) fn file(self) -> File {
        let bytes = self.csv().expect("writing to memory does not fail");
        (format!("{}.csv", self.name), bytes)
    }

    fn csv(&self) -> io::Result<Vec<u8>> {
        let mut writer = CsvWriter::new(Vec::new());
        writer.row(&self.header)?;
        for row in &self.rows {
            writer.row(row)?;
        }
        writer.finish()
    }
}

/// A cell that is empty where the value is undefined.
pub(crate) fn optional(value: Option<f64>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

pub(crate) fn object(
    fields: impl IntoIterator<Item = (&'static str, Value)>,
) -> Map<String, Value> {
    fields.into_iter().map(|(key, value)| (key.into(), value)).collect()
}

/// `summary.json`, with `fields` after its schema.
pub(crate) fn summary(fields: Map<String, Value>) -> File {
    let mut versioned = object([("schema", json!(1))]);
    versioned.extend(fields);
    ("summary.json".into(), format!("{:#}\n", Value::Object(versioned)).into_bytes())
}
