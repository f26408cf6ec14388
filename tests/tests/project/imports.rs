//! No two files import each other, in any of the project's languages.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use prio_tests::{Sandbox, root};

use crate::rust_imports::imports_of_crate;
use crate::sources::{files_in, read};

/// Each importing file with one that it imports.
type Imports = BTreeSet<(PathBuf, PathBuf)>;

fn mutual(imports: &Imports, folder: &Path) -> Vec<String> {
    let mut pairs = Vec::new();
    for (one, other) in imports {
        if one < other && imports.contains(&(other.clone(), one.clone())) {
            let [one, other] =
                [one, other].map(|path| path.strip_prefix(folder).unwrap().display());
            pairs.push(format!("{one} and {other}"));
        }
    }
    pairs
}

fn rust_imports(folder: &Path) -> Imports {
    let mut imports = Imports::new();
    for path in files_in(folder, "rs") {
        if path.ends_with("lib.rs") || path.ends_with("main.rs") {
            imports.extend(imports_of_crate(&path));
        }
    }
    imports
}

/// By the relative imports, which is how a package's modules name each other here.
fn python_imports(folder: &Path) -> Imports {
    let mut imports = Imports::new();
    for path in files_in(folder, "py") {
        for line in read(&path).lines() {
            let Some(rest) = line.trim_start().strip_prefix("from .") else { continue };
            let (module, names) = rest.split_once(" import ").unwrap();
            let modules = if module.is_empty() { names } else { module };
            for module in modules.split(',') {
                let file = path.with_file_name(format!("{}.py", module.trim()));
                // A compiled module has only a stub here.
                let is_module = file.exists() || file.with_extension("pyi").exists();
                let package = path.with_file_name("__init__.py");
                imports.insert((path.clone(), if is_module { file } else { package }));
            }
        }
    }
    imports
}

fn javascript_imports(folder: &Path) -> Imports {
    let mut imports = Imports::new();
    for path in files_in(folder, "cjs") {
        for rest in read(&path).split("require(\"").skip(1) {
            let specifier = rest.split('"').next().unwrap();
            if let Ok(file) = path.parent().unwrap().join(specifier).canonicalize() {
                imports.insert((path.canonicalize().unwrap(), file));
            }
        }
    }
    imports
}

#[test]
fn no_two_files_import_each_other() {
    let root = root().canonicalize().unwrap();
    let mut imports = Imports::new();
    for language in [rust_imports, python_imports, javascript_imports] {
        let before = imports.len();
        for folder in ["crates", "xtask", "tests/src", "tests/tests"] {
            imports.extend(language(&root.join(folder)));
        }
        assert!(imports.len() > before + 20);
    }
    let pairs = mutual(&imports, &root);
    assert!(pairs.is_empty(), "{}", pairs.join("\n"));
}

#[test]
fn an_import_is_followed_through_a_reexport_which_itself_is_none() {
    let sandbox = Sandbox::new();
    sandbox.write("lib.rs", "mod a;\nmod b;\npub use a::A;\npub use b::{B, c::C};");
    sandbox.write("a.rs", "use crate::B;\npub struct A(B);");
    sandbox.write("b/mod.rs", "pub mod c;\npub struct B(c::C);\nfn f(_: crate::A) {}");
    sandbox.write("b/c.rs", "use super::*;\npub struct C;");
    let pairs = mutual(&rust_imports(sandbox.path()), sandbox.path());
    assert_eq!(pairs, ["a.rs and b/mod.rs", "b/c.rs and b/mod.rs"]);
}
