//! Which of the classes that a tool has found are tests.

use prio_impact::{ClassPath, Found};
use prio_source::class_file::Class;

const DISABLING: [&str; 2] = ["org/junit/Ignore", "org/junit/jupiter/api/Disabled"];
/// The compiler of Kotlin puts this on every class.
const KOTLINS: &str = "kotlin/Metadata";

/// The test that a class belongs to. A nested class goes with its outer one.
pub(super) fn test_of(class: &str) -> &str {
    let name = class.rfind('.').map_or(0, |dot| dot + 1);
    match class[name..].match_indices('$').find(|(at, _)| *at > 0) {
        Some((at, _)) => &class[..name + at],
        None => class,
    }
}

pub(super) fn with_slashes(class: &str) -> String {
    class.replace('.', "/")
}

/// False only for a class that gives no framework anything to go by: no annotation, no library's
/// type, and no method with a name of JUnit 3's. Such a class still goes with any plan that runs a test.
pub(super) fn may_hold_tests(name: &str, classes: &ClassPath) -> bool {
    let name = with_slashes(name);
    let Found::Class(class) = classes.find(&name) else { return true };
    if class
        .nested
        .iter()
        .any(|nested| is_nested_in(nested, &name) && may_hold_tests(nested, classes))
    {
        return true;
    }
    if class.is_abstract {
        return false;
    }
    for above in classes.line(&name) {
        let has_a_sign = match classes.find(&above) {
            Found::Class(class) => has_a_sign_of_tests(&class),
            Found::Absent => !above.starts_with("java/"),
            Found::Unreadable => true,
        };
        if has_a_sign {
            return true;
        }
    }
    false
}

/// A damaged file may name any class as its member, even itself.
pub(super) fn is_nested_in(nested: &str, outer: &str) -> bool {
    nested.strip_prefix(outer).is_some_and(|rest| rest.starts_with('$'))
}

fn has_a_sign_of_tests(class: &Class) -> bool {
    class.annotations.iter().any(|annotation| annotation != KOTLINS)
        || class.members.iter().any(|(key, member)| {
            !member.annotations.is_empty() || key.starts_with("test") || key.starts_with("suite(")
        })
}

/// Whether annotations alone keep each of a class's tests from running, and no condition.
pub(super) fn is_disabled(test: &str, classes: &ClassPath) -> bool {
    let Some(class) = classes.class(&with_slashes(test)) else { return false };
    let disables = |names: &[String]| names.iter().any(|name| DISABLING.contains(&name.as_str()));
    let mut annotated = class.members.values().filter(|it| !it.annotations.is_empty()).peekable();
    disables(&class.annotations)
        || annotated.peek().is_some() && annotated.all(|member| disables(&member.annotations))
}

/// How much of a class some patterns pick, each of which names classes or methods with `*` for any text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Picked {
    Nothing,
    PerhapsSome,
    All,
}

pub(super) fn picked_by(patterns: &[String], test: &str) -> Picked {
    patterns.iter().map(|pattern| picked_by_one(pattern, test)).max().unwrap_or(Picked::All)
}

fn picked_by_one(pattern: &str, test: &str) -> Picked {
    // A pattern that starts with a capital leaves out the package.
    let is_simple = pattern.starts_with(char::is_uppercase);
    let name = if is_simple { test.rsplit('.').next().unwrap_or(test) } else { test };
    let parts: Vec<String> = pattern.split('*').map(glob::Pattern::escape).collect();
    if glob::Pattern::new(&parts.join("*")).is_ok_and(|glob| glob.matches(name)) {
        return Picked::All;
    }
    let start = pattern.split('*').next().unwrap_or_default();
    if name.starts_with(start) || start.starts_with(name) {
        Picked::PerhapsSome
    } else {
        Picked::Nothing
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_nested_class_belongs_to_its_outer_one() {
        for (class, test) in
            [("a.B$C$1", "a.B"), ("a$b.C", "a$b.C"), ("a.$B$C", "a.$B"), ("B", "B")]
        {
            assert_eq!(test_of(class), test);
        }
    }

    #[test]
    fn a_pattern_picks_all_of_a_class_only_if_it_matches_its_name() {
        for (pattern, picked) in [
            ("CartTest", Picked::All),
            ("shop.*", Picked::All),
            ("*Cart*", Picked::All),
            ("CartTest.pays", Picked::PerhapsSome),
            ("*.pays", Picked::PerhapsSome),
            ("UserTest", Picked::Nothing),
        ] {
            assert_eq!(picked_by(&[pattern.into()], "shop.CartTest"), picked, "{pattern}");
        }
    }
}
