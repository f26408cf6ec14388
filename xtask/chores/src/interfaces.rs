//! Checks that a program which was written against a release of the stable crates still builds.
//!
//! `tests/fixtures/interfaces/` has a folder for each release, with a line for each public item.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use xtask::workspace;

const STABLE: [&str; 5] = ["core", "costmodels", "formats", "study", "techniques"];
/// Starts the line that names a type's fields or variants, or a trait's required items, where a
/// user's code must name them all.
const CLOSED: &str = "all of ";

/// Check the stable crates' interfaces against each release
#[derive(clap::Args)]
pub struct Args {
    /// Save the interfaces as those of a release of this name, in place of checking them
    #[arg(long, value_name = "RELEASE")]
    save: Option<String>,
    /// The checkout to read [default: this one]
    #[arg(long, value_name = "DIR")]
    checkout: Option<PathBuf>,
}

pub fn run(args: Args) -> Result<()> {
    let releases = workspace::root().join("tests/fixtures/interfaces");
    let documented = document(args.checkout.as_deref().unwrap_or(workspace::root()))?;
    match args.save {
        Some(release) => save(&documented, &releases.join(release)),
        None => check(&documented, &releases),
    }
}

fn save(documented: &Path, release: &Path) -> Result<()> {
    fs::create_dir_all(release)?;
    for name in STABLE {
        let today = lines(documented, name)?;
        let text: String = today.iter().map(|line| format!("{line}\n")).collect();
        fs::write(release.join(format!("{name}.txt")), text)?;
    }
    Ok(())
}

fn check(documented: &Path, releases: &Path) -> Result<()> {
    let mut checked = 0;
    let mut broken = 0;
    for name in STABLE {
        let today: BTreeSet<String> =
            lines(documented, name)?.iter().map(|line| as_users_spell_it(line, name)).collect();
        for release in fs::read_dir(releases)? {
            let release = release?;
            for line in fs::read_to_string(release.path().join(format!("{name}.txt")))?.lines() {
                checked += 1;
                if !today.contains(&as_users_spell_it(line, name)) {
                    broken += 1;
                    println!("{} had: {line}", release.file_name().display());
                }
            }
        }
    }
    ensure!(broken == 0, "{broken} released items are gone or have changed");
    ensure!(checked > 0, "no release is saved");
    println!("{checked} released items are as they were");
    Ok(())
}

/// Rustdoc names another crate's item by the private module that defines it, and that may change.
/// That crate's own list says where users find it.
fn as_users_spell_it(line: &str, own_crate: &str) -> String {
    let own_start = format!("prio_{own_crate}::");
    let mut spelled = String::new();
    for piece in line.split_inclusive(|c: char| !c.is_alphanumeric() && !"_:".contains(c)) {
        if !piece.starts_with("prio_") || piece.starts_with(&own_start) {
            spelled += piece;
            continue;
        }
        let mut names: Vec<&str> = piece.split("::").collect();
        let item = names.iter().position(|name| name.starts_with(char::is_uppercase));
        names.drain(1..item.unwrap_or(1));
        spelled += &names.join("::");
    }
    spelled
}

/// The folder with rustdoc's JSON of each stable crate.
fn document(checkout: &Path) -> Result<PathBuf> {
    let mut cargo = workspace::cargo();
    cargo.current_dir(checkout).args(["doc", "--quiet", "--locked", "--no-deps", "--lib"]);
    cargo.args(STABLE.map(|name| format!("--package=prio-{name}")));
    // The JSON is not stable yet. Allowing it would have the usual folder's builds made anew.
    let target = workspace::target().join("interfaces");
    cargo.arg("--target-dir").arg(&target).env("RUSTC_BOOTSTRAP", "1");
    workspace::run(cargo.env("RUSTDOCFLAGS", "-Z unstable-options --output-format json"))?;
    Ok(target.join("doc"))
}

/// A line for each public item of the crate `prio-NAME`.
fn lines(documented: &Path, name: &str) -> Result<BTreeSet<String>> {
    let json = &documented.join(format!("prio_{name}.json"));
    let items = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build()?;
    let mut lines: BTreeSet<String> = items.items().map(ToString::to_string).collect();
    let documented: Value = serde_json::from_slice(&fs::read(json)?)?;
    let index = documented["index"].as_object().context("rustdoc's JSON has no index")?;
    lines.extend(index.values().filter_map(|item| closed(item, &documented["index"])));
    Ok(lines)
}

/// See [`CLOSED`]. A new part of such an item is a break, though it changes no other line.
fn closed(item: &Value, index: &Value) -> Option<String> {
    if item["attrs"].as_array()?.iter().any(|attribute| attribute == "non_exhaustive") {
        return None;
    }
    let mut required = Vec::new();
    for id in parts(&item["inner"])? {
        let part = &index[id.to_string()];
        if part["inner"]["function"]["has_body"] != true {
            required.extend(part["name"].as_str());
        }
    }
    Some(format!("{CLOSED}{}: {}", item["name"].as_str()?, required.join(", ")))
}

/// The ids of an item's fields, variants or trait items, unless some field is private.
fn parts(inner: &Value) -> Option<&Vec<Value>> {
    for kind in [&inner["struct"]["kind"]["plain"], &inner["variant"]["kind"]["struct"]] {
        if kind["has_stripped_fields"] == false {
            return kind["fields"].as_array();
        }
    }
    inner["enum"]["variants"].as_array().or(inner["trait"]["items"].as_array())
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    fn closed(attrs: Value, inner: Value) -> Option<String> {
        let index = json!({
            "1": { "name": "needed", "inner": { "function": { "has_body": false } } },
            "2": { "name": "given", "inner": { "function": { "has_body": true } } },
            "3": { "name": "a" },
        });
        super::closed(&json!({ "name": "T", "attrs": attrs, "inner": inner }), &index)
    }

    #[test]
    fn only_another_crates_modules_are_left_out_of_a_line() {
        let line =
            "pub fn prio_study::replay::of(&dyn prio_techniques::order::one::Technique) -> u8";
        let spelled = "pub fn prio_study::replay::of(&dyn prio_techniques::Technique) -> u8";
        assert_eq!(super::as_users_spell_it(line, "study"), spelled);
    }

    fn fields(some_are_private: bool) -> Value {
        let plain = json!({ "fields": [3], "has_stripped_fields": some_are_private });
        json!({ "struct": { "kind": { "plain": plain } } })
    }

    #[test]
    fn only_what_a_user_must_name_in_full_is_closed() {
        assert_eq!(
            closed(json!([]), json!({ "trait": { "items": [1, 2] } })).unwrap(),
            "all of T: needed"
        );
        assert_eq!(closed(json!([]), fields(false)).unwrap(), "all of T: a");
        assert_eq!(closed(json!([]), fields(true)), None);
        assert_eq!(closed(json!(["non_exhaustive"]), fields(false)), None);
    }
}
