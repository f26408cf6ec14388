//! What stands at the top of a Go file, and what each piece mentions.

use std::collections::HashMap;

use super::tokens::Token::{self, Sign, Text, Word};
use super::tokens::{self, length_through, statements};

#[derive(Debug, Default)]
pub(super) struct Declaration {
    /// A method has that of its type.
    pub(super) names: Vec<String>,
    pub(super) method: Option<String>,
    /// Whether it is `init`, `TestMain`, or a variable whose value takes a call.
    pub(super) runs_at_start: bool,
    pub(super) is_type: bool,
    pub(super) mentions: Vec<Mention>,
    /// The mentions in a function that is put in a field, as a command's is, to be run later.
    pub(super) later_mentions: Vec<Mention>,
    pub(super) texts: Vec<String>,
}

#[derive(Debug, PartialEq)]
pub(super) enum Mention {
    /// A name of the same package.
    Own(String),
    Imported {
        package: String,
        name: String,
    },
    /// A field or a method.
    Member(String),
}

impl Mention {
    pub(super) fn is(&self, wanted_package: &str, wanted_name: &str) -> bool {
        matches!(self, Self::Imported { package, name } if package == wanted_package && name == wanted_name)
    }
}

/// The import paths, by the names under which a file knows them.
type Imports<'a> = HashMap<&'a str, &'a str>;

/// `package_names` has the name of each package, by its import path.
pub(super) fn of(source: &str, package_names: &HashMap<&str, &str>) -> Vec<Declaration> {
    let tokens = tokens::of(source);
    let mut imports = Imports::new();
    let mut declarations = Vec::new();
    for statement in statements(&tokens) {
        let [Word(keyword), rest @ ..] = statement else { continue };
        if *keyword == "func" {
            declarations.push(function(rest, &imports));
            continue;
        }
        let group = match rest {
            [Sign('('), group @ .., Sign(')')] => statements(group),
            _ => vec![rest],
        };
        for member in group {
            match (*keyword, member) {
                ("import", [Word(name), Text(path)]) => _ = imports.insert(name, path),
                ("import", [Text(path)]) => {
                    let last_part = path.rsplit('/').next().unwrap_or(path);
                    imports.insert(package_names.get(path).copied().unwrap_or(last_part), path);
                }
                ("const" | "type" | "var", _) => {
                    declarations.push(value(keyword, member, &imports))
                }
                _ => {}
            }
        }
    }
    declarations
}

/// `tokens` are those after `func`.
fn function(tokens: &[Token], imports: &Imports) -> Declaration {
    if let [Word(name), rest @ ..] = tokens {
        let runs_at_start = matches!(*name, "init" | "TestMain");
        return Declaration { names: vec![name.to_string()], runs_at_start, ..scan(rest, imports) };
    }
    let (receiver, rest) = tokens.split_at(length_through(tokens, '('));
    let mut method = scan(rest, imports);
    if let [Word(name), ..] = rest {
        method.method = Some(name.to_string());
    }
    // The type is the last word before any parameters of its own.
    for token in receiver.iter().take_while(|token| **token != Sign('[')) {
        if let Word(name) = token {
            method.names = vec![name.to_string()];
        }
    }
    method
}

/// A constant, a type or a variable. `tokens` start with its names.
fn value(keyword: &str, tokens: &[Token], imports: &Imports) -> Declaration {
    let mut declaration = scan(tokens, imports);
    for pair in tokens.chunks(2) {
        if let [Word(name), ..] = pair {
            declaration.names.push(name.to_string());
        }
        if pair.last() != Some(&Sign(',')) {
            break;
        }
    }
    declaration.is_type = keyword == "type";
    declaration.runs_at_start = keyword == "var" && takes_a_call(tokens);
    declaration
}

fn takes_a_call(variable: &[Token]) -> bool {
    let Some(equals) = variable.iter().position(|token| *token == Sign('=')) else { return false };
    match &variable[equals + 1..] {
        [Word("func"), .., Sign('}')] => false,
        value => value.contains(&Sign('(')),
    }
}

fn scan(tokens: &[Token], imports: &Imports) -> Declaration {
    let mut found = Declaration::default();
    let mut end_of_later = 0;
    let mut position = 0;
    while position < tokens.len() {
        let rest = &tokens[position..];
        let mentions =
            if position < end_of_later { &mut found.later_mentions } else { &mut found.mentions };
        position += 1;
        match rest {
            [Text(text), ..] => found.texts.push(text.to_string()),
            [Sign(':'), Word("func"), ..] if position > end_of_later => {
                end_of_later = position + length_of_stored_function(&rest[1..]);
            }
            [Word(qualifier), Sign('.'), Word(name), ..] if imports.contains_key(qualifier) => {
                let package = imports[qualifier].to_string();
                mentions.push(Mention::Imported { package, name: name.to_string() });
                position += 2;
            }
            [Sign('.'), Sign('.'), Sign('.'), ..] => position += 2,
            [Sign('.'), Word(name), ..] => {
                mentions.push(Mention::Member(name.to_string()));
                position += 1;
            }
            [Word(name), ..] => mentions.push(Mention::Own(name.to_string())),
            _ => {}
        }
    }
    found
}

/// It is 0 for a function that is called at once.
fn length_of_stored_function(tokens: &[Token]) -> usize {
    let length = length_through(tokens, '{');
    if tokens.get(length) == Some(&Sign('(')) { 0 } else { length }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn declarations(source: &str) -> Vec<Declaration> {
        of(source, &HashMap::from([("example.com/yaml.v3", "yaml")]))
    }

    #[test]
    fn only_init_test_main_and_variables_that_take_a_call_run_at_the_start() {
        let source = "package a\nfunc init() {}\nfunc TestMain(m *M) {}\nfunc (t *T[K]) init() {}\n\
                      var (\n\tb, c = f() // )\n\td = g\n\te = func() { h(')') }\n\tf = func() int {}()\n)";
        let mut names = Vec::new();
        for declaration in declarations(source) {
            if declaration.runs_at_start {
                names.extend(declaration.names);
            }
        }
        assert_eq!(names, ["init", "TestMain", "b", "c", "f"]);
    }

    #[test]
    fn a_mention_goes_by_the_import_path_and_a_stored_function_runs_later() {
        let source = "import (run \"os/exec\"; \"example.com/yaml.v3\")\n\
                      var a = yaml.New(T{Do: func() { run.Command(`ls`) }})";
        let declaration = &declarations(source)[0];
        assert!(declaration.mentions.iter().any(|found| found.is("example.com/yaml.v3", "New")));
        assert!(!declaration.mentions.iter().any(|found| found.is("os/exec", "Command")));
        assert!(declaration.later_mentions.iter().any(|found| found.is("os/exec", "Command")));
        assert_eq!(declaration.texts, ["ls"]);
    }

    #[test]
    fn a_source_that_is_cut_anywhere_is_read_without_a_panic() {
        let source =
            "import (\"a\")\nfunc (t T) f() { é('\\'', `x`) /* c */ }\nvar v = T{A: func() {}}";
        for (end, _) in source.char_indices() {
            assert!(declarations(&source[..end]).len() <= 2);
        }
    }
}
