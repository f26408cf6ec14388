//! Compiled classes, and the names that their methods have in a series.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use prio_source::class_file::Class;
use serde::{Deserialize, Serialize};

use super::base::{file_name, files_in, in_main_folder};

pub const INITIALIZER: &str = "<clinit>()V";
/// A method's linkage is its access flags, and these mark one that has no code of the author's.
const BRIDGE_OR_ABSTRACT: u64 = 0x0040 | 0x0400;

/// By names such as `a/B$C`.
pub type Classes = BTreeMap<String, Class>;

#[derive(Serialize, Deserialize)]
pub struct Method {
    pub class: String,
    /// As in `parse(I)V`.
    pub key: String,
    /// The source's path in the repository.
    pub file: String,
    /// As in `src/a/B.java::B.C.parse(int)`.
    pub name: String,
}

pub fn classes_in(folder: &Path) -> Result<Classes> {
    let mut classes = Classes::new();
    for path in files_in(folder)? {
        if let Some(name) = path.strip_suffix(".class") {
            let class = Class::parse(&fs::read(folder.join(&path))?);
            classes.insert(name.into(), class.with_context(|| format!("in {path}"))?);
        }
    }
    Ok(classes)
}

/// The one of `files` that the class was compiled from.
pub fn source_of<'a>(name: &str, class: &Class, files: &'a [String]) -> Option<&'a String> {
    let package = name.strip_suffix(file_name(name))?;
    let source = format!("{package}{}", class.source_file.as_ref()?);
    files.iter().find(|file| in_main_folder(file) == Some(&source))
}

pub fn methods_of(classes: &Classes, files: &[String]) -> Vec<Method> {
    let mut methods = Vec::new();
    for (name, class) in classes {
        let Some(file) = source_of(name, class, files) else { continue };
        let mut keys = Vec::new();
        for (key, member) in &class.members {
            if is_written_method(key) && member.linkage & BRIDGE_OR_ABSTRACT == 0 {
                keys.push(key.as_str());
            }
        }
        let owner = file_name(name).replace('$', ".");
        for key in &keys {
            methods.push(Method {
                class: name.clone(),
                key: key.to_string(),
                file: file.clone(),
                name: format!("{file}::{owner}.{}", shortest_name(key, &keys)),
            });
        }
    }
    methods
}

/// javac adds methods for access between nested classes and, before Java 5, for class literals.
fn is_written_method(key: &str) -> bool {
    key.contains('(') && !key.starts_with("access$") && !key.starts_with("class$")
}

#[derive(Clone, Copy)]
enum Spelling {
    Bare,
    SimpleTypes,
    QualifiedTypes,
}

/// The shortest spelling of `key` that tells it from the other `keys` of its class.
fn shortest_name(key: &str, keys: &[&str]) -> String {
    for spelling in [Spelling::Bare, Spelling::SimpleTypes] {
        let name = spell(key, spelling);
        if keys.iter().all(|other| *other == key || spell(other, spelling) != name) {
            return name;
        }
    }
    spell(key, Spelling::QualifiedTypes)
}

fn spell(key: &str, spelling: Spelling) -> String {
    let (name, descriptor) = key.split_once('(').unwrap_or((key, ""));
    let types = parameters(descriptor).into_iter();
    let types: Vec<String> = match spelling {
        Spelling::Bare => return name.into(),
        Spelling::SimpleTypes => types.map(|it| file_name(&it).replace('$', ".")).collect(),
        Spelling::QualifiedTypes => types.map(|it| it.replace(['/', '$'], ".")).collect(),
    };
    format!("{name}({})", types.join(", "))
}

/// The types before the `)` of a descriptor, such as `int[]` and `java/lang/String`.
fn parameters(descriptor: &str) -> Vec<String> {
    let mut types = Vec::new();
    let mut letters = descriptor.chars();
    let mut dimensions = 0;
    while let Some(letter) = letters.next() {
        let element: String = match letter {
            '[' => {
                dimensions += 1;
                continue;
            }
            'L' => letters.by_ref().take_while(|&letter| letter != ';').collect(),
            'B' => "byte".into(),
            'C' => "char".into(),
            'D' => "double".into(),
            'F' => "float".into(),
            'I' => "int".into(),
            'J' => "long".into(),
            'S' => "short".into(),
            'Z' => "boolean".into(),
            _ => break,
        };
        types.push(element + &"[]".repeat(dimensions));
        dimensions = 0;
    }
    types
}

#[cfg(test)]
mod tests {
    use super::shortest_name;

    #[test]
    fn only_overloads_show_their_parameters() {
        let keys =
            ["a(I)V", "b([[ILjava/lang/String;)V", "b(Ljava/sql/Date;)V", "b(Ljava/util/Date;)V"];
        let names = keys.map(|key| shortest_name(key, &keys));
        assert_eq!(names, ["a", "b(int[][], String)", "b(java.sql.Date)", "b(java.util.Date)"]);
    }
}
