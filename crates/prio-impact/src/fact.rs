//! What a test can depend on in compiled classes.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use prio_source::class_file::{Class, is_compiled_to_classes};
use serde::{Deserialize, Serialize};

use crate::class_path::{ClassPath, Found};
use crate::content::Content;

/// The JDK's types that have no method for a class to override, but for those of `Object`.
const WITHOUT_METHODS: [&str; 5] = [
    "java/io/Serializable",
    "java/lang/Cloneable",
    "java/lang/Comparable",
    "java/lang/Object",
    "java/util/RandomAccess",
];
const OF_OBJECT: [&str; 5] = ["clone(", "equals(", "finalize(", "hashCode(", "toString("];

/// Something about the classes on a class path. Their names have slashes, and members go by key.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fact {
    /// What a method does.
    Body(String, String),
    /// Whether a class is there, and what its supertypes are.
    Hierarchy(String),
    /// Which of those declare a member, and how.
    Resolution(String, String),
    /// Which methods they override.
    Overrides(String),
    /// All that reflection shows of them.
    Declarations(String),
    /// The resource of this name.
    Resource(String),
    /// All that the jar at this path holds.
    Jar(String),
}

/// A class and its supertypes. Those of libraries have only a name.
type Line = Vec<(String, Option<Arc<Class>>)>;

impl Fact {
    /// The class, the resource or the jar.
    pub(crate) fn subject(&self) -> &str {
        match self {
            Self::Body(class, _) | Self::Resolution(class, _) | Self::Hierarchy(class) => class,
            Self::Overrides(class) | Self::Declarations(class) => class,
            Self::Resource(name) | Self::Jar(name) => name,
        }
    }

    /// Whether it is about the class whose name with dots is `test`, or one nested in that.
    pub(crate) fn is_about(&self, test: &str) -> bool {
        self.outer_class().split('/').eq(test.split('.'))
    }

    /// Whether an edit to `path` may change it, as far as names tell. That serves where the edit was
    /// never compiled, as on a past commit.
    pub(crate) fn may_come_from(&self, path: &str) -> bool {
        if let Self::Resource(name) = self {
            return !name.is_empty() && path.strip_suffix(name).is_some_and(|it| it.ends_with('/'));
        }
        let Some((stem, _)) = path.rsplit_once('.') else { return false };
        let class = self.outer_class();
        // Kotlin puts the functions at the top of `Cart.kt` into `CartKt`.
        is_compiled_to_classes(path)
            && (stem.ends_with(class) || stem.ends_with(class.trim_end_matches("Kt")))
    }

    fn outer_class(&self) -> &str {
        self.subject().split('$').next().unwrap_or_default()
    }

    pub(crate) fn content(&self, classes: &ClassPath) -> Content {
        match self {
            Self::Body(class, key) => match classes.find(class) {
                Found::Class(class) => match class.members.get(key) {
                    Some(method) => Content::Digest(method.body),
                    None => Content::Absent,
                },
                Found::Absent => Content::Absent,
                Found::Unreadable => Content::Unsettled,
            },
            Self::Hierarchy(class) => {
                along(class, classes, |name, it| (it.header, classes.newer_versions(name)))
            }
            Self::Resolution(class, key) => along(class, classes, |name, class| {
                class.members.get(key).map(|member| (name.to_string(), member.linkage))
            }),
            Self::Declarations(class) => along(class, classes, |_, class| class.declarations),
            Self::Overrides(class) => match line_of(class, classes) {
                Some(line) => Content::of_value(&overrides_in(&line)),
                None => Content::Unsettled,
            },
            Self::Resource(name) => {
                let contents = classes.resource(name);
                if contents.contains(&Content::Unsettled) {
                    return Content::Unsettled;
                }
                Content::of_value(&contents)
            }
            Self::Jar(path) => classes.jar_content(path),
        }
    }
}

/// `None` if one of them cannot be read.
fn line_of(class: &str, classes: &ClassPath) -> Option<Line> {
    let mut line = Vec::new();
    for name in classes.line(class) {
        match classes.find(&name) {
            Found::Class(class) => line.push((name, Some(class))),
            Found::Absent => line.push((name, None)),
            Found::Unreadable => return None,
        }
    }
    Some(line)
}

/// What `read` makes of the class, and of each of its supertypes in the project.
fn along<T: Serialize>(
    class: &str,
    classes: &ClassPath,
    read: impl Fn(&str, &Class) -> T,
) -> Content {
    let Some(line) = line_of(class, classes) else { return Content::Unsettled };
    let mut parts = Vec::new();
    for (name, class) in line {
        parts.extend(class.map(|class| read(&name, &class)));
    }
    if parts.is_empty() { Content::Absent } else { Content::of_value(&parts) }
}

/// Each method that may override another, with the classes that declare it. Which methods a
/// library's type has is not known, so below one every method counts.
fn overrides_in(line: &Line) -> BTreeMap<&str, Vec<(&str, u64)>> {
    let mut declarers: BTreeMap<&str, Vec<(&str, u64)>> = BTreeMap::new();
    let mut is_below_a_library = false;
    for (name, class) in line {
        let Some(class) = class else {
            is_below_a_library |= !WITHOUT_METHODS.contains(&name.as_str());
            continue;
        };
        for (key, member) in class.members.iter().filter(|(_, member)| member.is_virtual) {
            declarers.entry(key).or_default().push((name, member.linkage));
        }
    }
    declarers.retain(|key, classes| {
        is_below_a_library || classes.len() > 1 || OF_OBJECT.iter().any(|it| key.starts_with(it))
    });
    declarers
}

impl fmt::Display for Fact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let class = self.subject().rsplit('/').next().unwrap_or_default();
        match self {
            Self::Body(_, key) => match name_in(key) {
                "<init>" => write!(f, "a constructor of `{class}`"),
                "<clinit>" => write!(f, "the initializer of `{class}`"),
                name => write!(f, "`{class}.{name}`"),
            },
            Self::Hierarchy(_) => write!(f, "the class `{class}` or a supertype"),
            Self::Resolution(_, key) => write!(f, "the declaration of `{class}.{}`", name_in(key)),
            Self::Overrides(_) => write!(f, "what `{class}` overrides"),
            Self::Declarations(_) => write!(f, "what `{class}` declares"),
            Self::Resource(name) => write!(f, "the resource `{name}`"),
            Self::Jar(path) => write!(f, "`{path}`"),
        }
    }
}

fn name_in(key: &str) -> &str {
    key.split(['(', ':']).next().unwrap_or(key)
}
