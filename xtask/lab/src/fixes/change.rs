//! What taking a fix back does to the compiled classes. Comments and layout leave no mark there.

use std::collections::BTreeSet;

use prio_source::class_file::{Class, Member};

use super::methods::{Classes, INITIALIZER, Method};

/// One source file, on the base and with the fix taken back.
pub struct Edit {
    pub path: String,
    pub before: Vec<u8>,
    pub after: Vec<u8>,
}

pub struct Change<'a> {
    pub before: &'a Classes,
    /// The classes of the edited files only.
    pub after: &'a Classes,
}

impl Change<'_> {
    /// Whether code that uses the class may now compile to something else, or not at all.
    pub fn alters_interface_of(&self, name: &str) -> bool {
        let (Some(before), Some(after)) = (self.before.get(name), self.after.get(name)) else {
            return true;
        };
        before.declarations != after.declarations || linkages(before).ne(linkages(after))
    }

    /// The numbers of the methods that `edit` alters or deletes, or that use a static field whose
    /// value it alters. A constant is compiled into its users, so it needs no such care.
    pub fn methods(&self, edit: &Edit, methods: &[Method]) -> Vec<usize> {
        let mut changed = Vec::new();
        let mut fields = BTreeSet::new();
        let own = || methods.iter().enumerate().filter(|(_, method)| method.file == edit.path);
        for (_, method) in own() {
            if method.key == INITIALIZER && self.alters(method) {
                fields.extend(altered_fields(&self.before[&method.class], edit));
            }
        }
        for (number, method) in own() {
            let member = &self.before[&method.class].members[&method.key];
            if self.alters(method) || named_by(member).any(|key| fields.contains(key)) {
                changed.push(number);
            }
        }
        changed
    }

    fn alters(&self, method: &Method) -> bool {
        let before = &self.before[&method.class].members[&method.key];
        let after = self.after.get(&method.class).and_then(|it| it.members.get(&method.key));
        after.is_none_or(|after| after.body != before.body)
    }
}

fn linkages(class: &Class) -> impl Iterator<Item = u64> {
    class.members.values().map(|member| member.linkage)
}

fn named_by(member: &Member) -> impl Iterator<Item = &str> {
    member.references.iter().filter_map(|it| it.member()).map(|it| it.key.as_str())
}

/// The keys of the static fields whose assignment reads otherwise after `edit`. If there is none,
/// a static block was edited, and all the fields that the initializer names count.
fn altered_fields<'a>(class: &'a Class, edit: &Edit) -> Vec<&'a str> {
    let before = without_space(&edit.before);
    let after = without_space(&edit.after);
    let mut named = Vec::new();
    let mut altered = Vec::new();
    for key in named_by(&class.members[INITIALIZER]) {
        let Some((field, _)) = key.split_once(':') else { continue };
        if class.members.contains_key(key) {
            named.push(key);
            if assignment(field, &before) != assignment(field, &after) {
                altered.push(key);
            }
        }
    }
    if altered.is_empty() { named } else { altered }
}

fn without_space(source: &[u8]) -> String {
    String::from_utf8_lossy(source).split_whitespace().collect()
}

fn assignment<'a>(field: &str, source: &'a str) -> Option<&'a str> {
    source.split_once(&format!("{field}="))?.1.split(';').next()
}
