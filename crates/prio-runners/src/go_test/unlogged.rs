//! What Go's log lacks. It begins at `m.Run`, after the packages' variables, `init` and the start of
//! `TestMain`, so what those may use is read off the source. That only ever adds to a trace.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use prio_impact::{Input, Use};
use walkdir::WalkDir;

use super::declarations::{self, Declaration, Mention};
use super::package::Package;
use super::packages::Packages;
use crate::inputs::{file, variable, variables_named_in, way_from};

const STARTERS: [(&str, &str); 4] = [
    ("os/exec", "Command"),
    ("os/exec", "CommandContext"),
    ("os/exec", "Cmd"),
    ("os", "StartProcess"),
];
/// The standard packages that take a path or a variable's name.
const READERS: [&str; 13] = [
    "archive/zip",
    "crypto/tls",
    "database/sql",
    "go/build",
    "go/parser",
    "html/template",
    "io/ioutil",
    "net/http",
    "os",
    "path/filepath",
    "plugin",
    "syscall",
    "text/template",
];

/// What the source of one test binary says.
#[derive(Default)]
pub(super) struct Unlogged {
    pub(super) uses: Vec<Use<u32>>,
    /// Whether it may have left the package's folder before the log began.
    pub(super) changes_folder: bool,
    pub(super) can_start_programs: bool,
}

/// The declarations of one package, or of its tests.
#[derive(Default)]
struct Code {
    package: String,
    declarations: Vec<Declaration>,
    /// Their positions. A method goes by its type's name.
    by_name: HashMap<String, Vec<usize>>,
    starts_processes: bool,
    lists_variables: bool,
    forks: bool,
}

impl Code {
    fn read<'f>(
        package: &Package,
        files: impl Iterator<Item = &'f String>,
        package_names: &HashMap<&str, &str>,
    ) -> Self {
        let mut code = Self { package: package.name_in_imports().into(), ..Self::default() };
        for name in files {
            let source = fs::read_to_string(package.dir.join(name)).unwrap_or_default();
            code.declarations.extend(declarations::of(&source, package_names));
        }
        for (position, declaration) in code.declarations.iter().enumerate() {
            for name in &declaration.names {
                code.by_name.entry(name.clone()).or_default().push(position);
            }
            for mention in declaration.mentions.iter().chain(&declaration.later_mentions) {
                code.starts_processes |= mention.is("os", "StartProcess");
                code.lists_variables |= mention.is("os", "Environ");
                code.forks |= mention.is("syscall", "ForkExec");
            }
        }
        code
    }
}

/// The project's own code, of which each package is read once.
pub(super) struct Sources<'a> {
    packages: &'a Packages,
    root: &'a Path,
    package_names: HashMap<&'a str, &'a str>,
    code: HashMap<&'a str, Code>,
}

impl<'a> Sources<'a> {
    pub(super) fn new(packages: &'a Packages, root: &'a Path) -> Self {
        let mut package_names = HashMap::new();
        for package in packages.all.values() {
            package_names.insert(package.name_in_imports(), package.name.as_str());
        }
        Self { packages, root, package_names, code: HashMap::new() }
    }

    /// For the tests of `own`, which are built with the `linked` packages.
    pub(super) fn unlogged(&mut self, own: &Package, linked: &[&'a Package]) -> Unlogged {
        let mut found = Unlogged::default();
        for &package in linked {
            // Every test binary has that one, and only fuzzing starts a program through it.
            found.can_start_programs |= package.import_path != "internal/fuzz"
                && package.imports.iter().any(|name| name == "os/exec");
            if package.is_local() && !package.is_vendored() {
                let files = package.go_files.iter().chain(&package.cgo_files);
                let entry = self.code.entry(package.name_in_imports());
                entry.or_insert_with(|| Code::read(package, files, &self.package_names));
            }
        }
        found.can_start_programs |= own.imports_in_tests("os/exec");

        let test_files = own.test_go_files.iter().chain(&own.x_test_go_files);
        let tests = Code::read(own, test_files, &self.package_names);
        let mut all_code = vec![&tests];
        all_code
            .extend(linked.iter().filter_map(|package| self.code.get(package.name_in_imports())));
        add_for_all_code(&all_code, &mut found);
        self.add_for_start(&run_at_start(&all_code), own, &mut found);
        found
    }

    fn add_for_start(&self, start: &[&Declaration], own: &Package, found: &mut Unlogged) {
        let mut may_read = false;
        let mut starts_program = false;
        let mut texts = BTreeSet::new();
        for declaration in start {
            texts.extend(&declaration.texts);
            for mention in &declaration.mentions {
                may_read |= self.may_read(mention);
                starts_program |= STARTERS.iter().any(|(package, name)| mention.is(package, name));
                found.changes_folder |= mention.is("os", "Chdir");
            }
        }
        if starts_program {
            found.uses.push(Use::Unseen("may start a program before Go's log begins".into()));
        }
        if !may_read {
            return;
        }
        // A file that is missing today may be one that it looks for.
        found.uses.push(Use::Reads(Input::Folder(way_from(self.root, &own.dir))));
        let folders = folders_up_to(self.root, &own.dir);
        for text in texts {
            found.uses.extend(variables_named_in(text).map(variable));
            let Some(named) = path_named_by(text) else { continue };
            for folder in &folders {
                add_data_at(&folder.join(named), self.root, &mut found.uses);
            }
        }
    }

    /// Of another's package, it is not known what it does.
    fn may_read(&self, mention: &Mention) -> bool {
        let Mention::Imported { package, .. } = mention else { return false };
        if mention.is("os", "Exit") || self.code.contains_key(package.as_str()) {
            return false;
        }
        let is_standard = self.packages.all.get(package).is_some_and(|found| found.standard);
        !is_standard || READERS.contains(&package.as_str())
    }
}

/// For what no log shows, whenever it happens.
fn add_for_all_code(all_code: &[&Code], found: &mut Unlogged) {
    let lists_variables = all_code.iter().any(|code| code.lists_variables);
    for code in all_code {
        found.can_start_programs |= code.starts_processes;
        if code.forks {
            found.uses.push(Use::Unseen("may start a program that Go's log lacks".into()));
        }
        for declaration in &code.declarations {
            // A library fills a struct from the variables that its tags name.
            if lists_variables || declaration.is_type {
                for text in &declaration.texts {
                    found.uses.extend(variables_named_in(text).map(variable));
                }
            }
        }
    }
}

/// A declaration, and the package that it is in.
#[derive(Clone, Copy)]
struct Placed<'c> {
    package: &'c str,
    declaration: &'c Declaration,
}

/// What runs at the start, and all that it mentions. A method counts once its type and its name do.
fn run_at_start<'c>(all_code: &[&'c Code]) -> Vec<&'c Declaration> {
    let mut of_package: HashMap<&str, Vec<&Code>> = HashMap::new();
    let mut pending = Vec::new();
    for &code in all_code {
        of_package.entry(&code.package).or_default().push(code);
        for declaration in code.declarations.iter().filter(|found| found.runs_at_start) {
            pending.push(Placed { package: &code.package, declaration });
        }
    }

    let mut reached = Vec::new();
    let mut names = HashSet::new();
    let mut members = HashSet::new();
    let mut waiting: HashMap<&str, Vec<Placed>> = HashMap::new();
    while let Some(placed) = pending.pop() {
        if let Some(method) = placed.declaration.method.as_deref()
            && !members.contains(method)
        {
            waiting.entry(method).or_default().push(placed);
            continue;
        }
        reached.push(placed.declaration);
        for mention in &placed.declaration.mentions {
            let (package, name) = match mention {
                Mention::Own(name) => (placed.package, name),
                Mention::Imported { package, name } => (package.as_str(), name),
                Mention::Member(name) => {
                    members.insert(name.as_str());
                    pending.extend(waiting.remove(name.as_str()).unwrap_or_default());
                    continue;
                }
            };
            if !names.insert((package, name)) {
                continue;
            }
            for &code in of_package.get(package).into_iter().flatten() {
                for &position in code.by_name.get(name).into_iter().flatten() {
                    pending.push(Placed { package, declaration: &code.declarations[position] });
                }
            }
        }
    }
    reached
}

/// `folder`, and those above it that lie in the repository.
pub(super) fn folders_up_to(root: &Path, folder: &Path) -> Vec<PathBuf> {
    let mut folders = vec![folder.to_path_buf()];
    for above in folder.ancestors().skip(1) {
        if way_from(root, above).starts_with("..") {
            break;
        }
        folders.push(above.into());
    }
    folders
}

/// The relative path in a text such as `file://../migrations` or `testdata/*.json`.
fn path_named_by(text: &str) -> Option<&str> {
    let mut path = text.strip_prefix("file://").unwrap_or(text).trim_start_matches('/');
    if let Some(wildcard) = path.find(['*', '%', '?']) {
        path = path[..wildcard].rsplit_once('/')?.0;
    }
    if !path.contains(char::is_alphanumeric) || path.contains(['\n', '\\']) {
        return None;
    }
    Some(path)
}

/// The file at `path`, or all below the folder there but Go's own sources.
fn add_data_at(path: &Path, root: &Path, uses: &mut Vec<Use<u32>>) {
    if !path.exists() || path.ends_with(".git") || way_from(root, path).starts_with("../..") {
        return;
    }
    for entry in WalkDir::new(path).sort_by_file_name().into_iter().flatten() {
        let is_source = entry.path().extension().is_some_and(|ending| ending == "go")
            && !entry.path().iter().any(|part| part == "testdata");
        if entry.file_type().is_dir() {
            uses.push(Use::Reads(Input::Folder(way_from(root, entry.path()))));
        } else if !is_source || entry.depth() == 0 {
            uses.push(file(root, entry.path()));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_names_a_path_up_to_its_first_wildcard() {
        for (text, path) in [
            ("file://../migrations", Some("../migrations")),
            ("testdata/in/%s.json", Some("testdata/in")),
            ("/config.yaml", Some("config.yaml")),
            ("../..", None),
            ("*.json", None),
        ] {
            assert_eq!(path_named_by(text), path, "{text}");
        }
    }
}
