//! The part of a file of settings that belongs to one tool. A file that does not parse counts whole.

use toml::{Table, Value};

use crate::content::Content;

/// What the TOML or INI file at `path` says under names that have `word`.
pub(crate) fn section(path: &str, bytes: &[u8], word: &str) -> Content {
    let part = match str::from_utf8(bytes) {
        Ok(text) if path.ends_with(".toml") => toml_section(text, word),
        Ok(text) => ini_section(text, word),
        Err(_) => None,
    };
    Content::of(part.as_ref().map_or(bytes, String::as_bytes))
}

/// The values of `keys` in a JSON object.
pub(crate) fn json_values(bytes: &[u8], keys: &[String]) -> Content {
    let Ok(object) = serde_json::from_slice::<serde_json::Value>(bytes) else {
        return Content::of(bytes);
    };
    let values: Vec<_> = keys.iter().map(|key| object.get(key)).collect();
    Content::of(&serde_json::to_vec(&values).expect("they were read from JSON"))
}

/// The values alone, however headings, dotted keys and inline tables spell them.
fn toml_section(text: &str, word: &str) -> Option<String> {
    let mut found = String::new();
    add_tables_named(&text.parse().ok()?, word, "", &mut found);
    Some(found)
}

/// Only tables count. A plain value of such a name, as in a list of dependencies, is no section.
fn add_tables_named(table: &Table, word: &str, outer_keys: &str, found: &mut String) {
    for (key, value) in sorted(table) {
        let keys = format!("{outer_keys}{key:?}.");
        for inner in tables_in(value) {
            if key.contains(word) {
                found.push_str(&keys);
                spell_table(inner, found);
            } else {
                add_tables_named(inner, word, &keys, found);
            }
        }
    }
}

fn tables_in(value: &Value) -> Vec<&Table> {
    match value {
        Value::Table(table) => vec![table],
        Value::Array(values) => values.iter().filter_map(Value::as_table).collect(),
        _ => Vec::new(),
    }
}

/// A feature of the parser, which any crate may turn on, would keep the file's order.
fn sorted(table: &Table) -> Vec<(&String, &Value)> {
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_key(|(key, _)| *key);
    entries
}

fn spell_table(table: &Table, text: &mut String) {
    text.push('{');
    for (key, value) in sorted(table) {
        text.push_str(&format!("{key:?}="));
        spell_value(value, text);
    }
    text.push('}');
}

fn spell_value(value: &Value, text: &mut String) {
    match value {
        Value::Table(table) => spell_table(table, text),
        Value::Array(values) => {
            text.push('[');
            for value in values {
                spell_value(value, text);
            }
            text.push(']');
        }
        plain => text.push_str(&plain.to_string()),
    }
    text.push(',');
}

/// The lines under each heading that has `word`, without comments.
fn ini_section(text: &str, word: &str) -> Option<String> {
    let mut lines = Vec::new();
    let mut heading = None;
    for line in text.trim_start_matches('\u{feff}').lines().map(str::trim_end) {
        if line.is_empty() || line.trim_start().starts_with(['#', ';']) {
            continue;
        }
        if line.starts_with('[') {
            heading = Some(line);
        }
        // A value under no heading, or a heading that is not closed, is an error.
        let heading = heading?;
        if !heading.contains(']') {
            return None;
        }
        if heading.contains(word) {
            lines.push(line);
        }
    }
    Some(lines.join("\n"))
}
