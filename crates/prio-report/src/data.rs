//! The files that programs read. Their columns and keys only ever grow.

use prio_formats::CsvWriter;
use serde_json::{Map, Value, json};

use crate::File;

pub(crate) fn csv(
    name: &str,
    header: &[&str],
    mut rows: impl Iterator<Item = Vec<String>>,
) -> File {
    let mut writer = CsvWriter::new(Vec::new());
    let written = writer.row(header).and_then(|()| rows.try_for_each(|row| writer.row(row)));
    (name.into(), written.and_then(|()| writer.finish()).expect("writing to memory does not fail"))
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
