//! Checks tables of cases. What is expected is a list with `, ` between its items. A key has a
//! blank for each tab, and a digest is shown as `…`.

use std::collections::BTreeSet;

use prio_source::{
    AtLoad, Base, Definition, Effect, Links, Module, Reference, Target, difference, language_of,
    shown,
};

/// The path under which each text of a table is parsed.
#[derive(Clone, Copy)]
pub(crate) struct File(pub(crate) &'static str);

impl File {
    #[track_caller]
    pub(crate) fn parse(self, text: &str) -> Module {
        let module = Module::parse_with_statements(self.0, text.as_bytes());
        assert!(!module.is_opaque, "{text}");
        module
    }

    /// Each row is a text, and the keys of its definitions.
    #[track_caller]
    pub(crate) fn check_definitions(self, rows: &[[&str; 2]]) {
        for [text, expected] in rows {
            assert_eq!(list(self.parse(text).definitions.iter().map(key)), *expected, "{text}");
        }
    }

    /// Each row is a text, and the names of its functions.
    #[track_caller]
    pub(crate) fn check_functions(self, rows: &[[&str; 2]]) {
        for [text, expected] in rows {
            let module = self.parse(text);
            let names = module.functions().iter().map(|function| function.name.clone());
            assert_eq!(list(names), *expected, "{text}");
        }
    }

    /// Each row is a text, a key, and what that definition mentions, sorted.
    #[track_caller]
    pub(crate) fn check_references(self, rows: &[[&str; 3]]) {
        for [text, key, expected] in rows {
            let module = self.parse(text);
            let references = find(&module, key).references.iter().map(show_reference);
            assert_eq!(list(BTreeSet::from_iter(references)), *expected, "{text}");
        }
    }

    /// Each row is a text, a key, and the effects of that definition.
    #[track_caller]
    pub(crate) fn check_effects(self, rows: &[[&str; 3]]) {
        for [text, key, expected] in rows {
            let module = self.parse(text);
            let effects = find(&module, key).effects.iter().filter_map(show_effect);
            assert_eq!(list(effects), *expected, "{text}");
        }
    }

    /// Each row is a text, and the most that any of it does as it loads.
    #[track_caller]
    pub(crate) fn check_loading(self, rows: &[(&str, AtLoad)]) {
        for (text, expected) in rows {
            let most = self.parse(text).definitions.iter().map(|found| found.at_load).max();
            assert_eq!(most, Some(*expected), "{text}");
        }
    }

    /// Each row is two statements, and whether swapping them acts. `None` if it is no change.
    #[track_caller]
    pub(crate) fn check_swaps(self, rows: &[(&str, &str, Option<bool>)]) {
        for (one, other, expected) in rows {
            let old = self.parse(&format!("{one}\n{other}\n"));
            let new = self.parse(&format!("{other}\n{one}\n"));
            let moved = difference(&old, &new).moved;
            assert_eq!(moved.iter().map(|moved| moved.acts).max(), *expected, "{one}");
        }
    }

    /// Each row is a piece of `text`, what replaces it, and the keys that then differ, sorted.
    #[track_caller]
    pub(crate) fn check_edits(self, text: &str, rows: &[[&str; 3]]) {
        let old = self.parse(text);
        for [from, to, expected] in rows {
            let new = self.parse(&edited(text, from, to));
            let found = difference(&old, &new);
            let mut keys = BTreeSet::new();
            for (module, changed) in [(&old, found.old_definitions), (&new, found.new_definitions)]
            {
                keys.extend(changed.iter().map(|changed| key(&module.definitions[changed.index])));
            }
            assert_eq!(list(keys), *expected, "{to}");
        }
    }

    /// The same with the functions that are edited (`~`), added (`+`) and removed (`-`), and then
    /// the names that differ.
    #[track_caller]
    pub(crate) fn check_hints(self, text: &str, rows: &[[&str; 3]]) {
        let old = self.parse(text);
        for [from, to, expected] in rows {
            let found = difference(&old, &self.parse(&edited(text, from, to)));
            let mut hints = Vec::new();
            hints.extend(found.edited.iter().map(|name| format!("~{name}")));
            hints.extend(found.added.iter().map(|name| format!("+{name}")));
            hints.extend(found.removed.iter().map(|name| format!("-{name}")));
            hints.extend(found.names);
            assert_eq!(list(hints), *expected, "{to}");
        }
    }

    /// Each row is the text of this file among the `others`, a key, and all that the references of
    /// that definition lead to in the others, sorted. The file was `seen` to import those paths.
    #[track_caller]
    pub(crate) fn check_targets(self, others: &[[&str; 2]], seen: &[&str], rows: &[[&str; 3]]) {
        let links = Links::from([(self.0.into(), seen.iter().map(|&path| path.into()).collect())]);
        for [text, key, expected] in rows {
            let mut modules = vec![(self.0, self.parse(text))];
            for [path, text] in others {
                modules.push((path, Module::parse(path, text.as_bytes())));
            }
            let files = Vec::from_iter(modules.iter().map(|(path, module)| (*path, module)));
            let resolver = language_of(self.0).unwrap().resolver(&files, &links);
            let mut targets = Vec::new();
            for reference in &find(files[0].1, key).references {
                resolver.targets(0, reference, &mut targets);
            }
            let mut found = BTreeSet::new();
            for target in targets {
                found.insert(match target {
                    Target::Name(0, _) => continue,
                    Target::Name(file, name) => format!("{}:{}", files[file].0, name.spelling()),
                    Target::Member(name) => format!(".{}", name.spelling()),
                    Target::AnyName(file) => format!("{}:*", files[file].0),
                    Target::Module(file) => files[file].0.into(),
                });
            }
            assert_eq!(shown(&list(found)), *expected, "{text}");
        }
    }
}

#[track_caller]
fn edited(text: &str, from: &str, to: &str) -> String {
    assert!(text.contains(from), "{from}");
    text.replacen(from, to, 1)
}

#[track_caller]
fn find<'a>(module: &'a Module, wanted: &str) -> &'a Definition {
    module.definitions.iter().find(|definition| key(definition) == wanted).expect(wanted)
}

fn list(items: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(items).join(", ")
}

fn key(definition: &Definition) -> String {
    shown(&definition.key).replace('\t', " ")
}

fn show_reference(reference: &Reference) -> String {
    let text = match reference {
        Reference::Local(name) => name.to_string(),
        Reference::Absolute(name) => format!("/{name}"),
        Reference::Member(name) => format!(".{name}"),
        Reference::Injected(name) => format!("fixture {name}"),
        Reference::Import(module) => format!("import {module}"),
        Reference::OwnNames => "own names".into(),
        Reference::ModulesFrom(_) => "some modules".into(),
        Reference::Imported(source, name) => format!("{name} from '{source}'"),
    };
    shown(&text).into_owned()
}

/// What narrows the blunt rules is tested with those.
fn show_effect(effect: &Effect) -> Option<String> {
    let text = match effect {
        Effect::Binds(name) => format!("binds {name}"),
        Effect::BindsMember(name) => format!("binds .{name}"),
        Effect::Reaches(key) => format!("reaches {}", key.replace('\t', " ")),
        Effect::Alters { object, .. } => format!("alters {}", show_reference(object)),
        Effect::Calls { callee, .. } => format!("calls {}", show_reference(callee)),
        Effect::Loads(module) => format!("loads {}", show_reference(module)),
        Effect::Inherits(Base::Named(base)) => format!("inherits {}", show_reference(base)),
        Effect::Inherits(known) => format!("inherits {known:?}"),
        Effect::Imports { module, .. } => format!("imports {}", show_reference(module)),
        Effect::WholeModule => "module".into(),
        Effect::Unless(..) | Effect::MakesHolder | Effect::MakesMark | Effect::MakesRegistry => {
            return None;
        }
    };
    match effect {
        Effect::Alters { or_module: true, .. } | Effect::Calls { or_module: true, .. } => {
            Some(format!("{} or module", shown(&text)))
        }
        _ => Some(shown(&text).into()),
    }
}
