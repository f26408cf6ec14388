//! Which files of a Rust crate use which.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use syn::visit::{self, Visit};
use syn::{ItemMod, ItemUse, UseTree, Visibility};

use crate::sources::read;

/// The parts of a path such as `crate::git::Edit`.
type Names = Vec<String>;

#[derive(Default)]
struct Module {
    file: PathBuf,
    children: Vec<String>,
    /// What each name that a `use` brings in stands for.
    aliases: HashMap<String, Names>,
    /// The paths that it uses. To pass a name on with `pub use` is no use of it.
    used: Vec<Names>,
}

/// Each file of the crate that starts at `root_file`, with each other file whose items it uses.
pub(crate) fn imports_of_crate(root_file: &Path) -> Vec<(PathBuf, PathBuf)> {
    let mut modules = HashMap::new();
    load(root_file, root_file.parent().unwrap(), Names::new(), &mut modules);
    let mut imports = Vec::new();
    for (place, module) in &modules {
        for path in &module.used {
            let home = &modules[&home_of(path, place, &modules)];
            if home.file != module.file {
                imports.push((module.file.clone(), home.file.clone()));
            }
        }
    }
    imports
}

fn load(file: &Path, folder: &Path, place: Names, modules: &mut HashMap<Names, Module>) {
    let mut module = Module { file: file.into(), ..Module::default() };
    module.visit_file(&syn::parse_file(&read(file)).unwrap());
    for child in &module.children {
        let folder = folder.join(child);
        let beside = folder.with_extension("rs");
        let file = if beside.exists() { beside } else { folder.join("mod.rs") };
        load(&file, &folder, [&place[..], std::slice::from_ref(child)].concat(), modules);
    }
    modules.insert(place, module);
}

/// The module that defines what `path` names at `from`. For another crate's item, that is `from`.
fn home_of(path: &[String], from: &Names, modules: &HashMap<Names, Module>) -> Names {
    let mut place = from.clone();
    for (position, name) in path.iter().enumerate() {
        let module = &modules[&place];
        if name == "crate" {
            place.clear();
        } else if name == "super" {
            place.pop();
        } else if module.children.contains(name) {
            place.push(name.clone());
        } else if name != "self" {
            return match module.aliases.get(name) {
                Some(target) if target[0] != *name => {
                    let home = home_of(&[target, &path[position + 1..]].concat(), &place, modules);
                    if home == place { from.clone() } else { home }
                }
                _ => place,
            };
        }
    }
    place
}

impl Module {
    fn add_use(&mut self, tree: &UseTree, mut path: Names, is_reexport: bool) {
        match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.add_use(&step.tree, path, is_reexport);
            }
            UseTree::Group(group) => {
                for tree in &group.items {
                    self.add_use(tree, path.clone(), is_reexport);
                }
                return;
            }
            UseTree::Name(name) => {
                if name.ident != "self" {
                    path.push(name.ident.to_string());
                }
                self.aliases.insert(path.last().unwrap().clone(), path.clone());
            }
            UseTree::Rename(rename) => {
                path.push(rename.ident.to_string());
                self.aliases.insert(rename.rename.to_string(), path.clone());
            }
            UseTree::Glob(_) => {}
        }
        if !is_reexport {
            self.used.push(path);
        }
    }
}

impl Visit<'_> for Module {
    /// A module within the file holds its tests, which may use anything.
    fn visit_item_mod(&mut self, item: &ItemMod) {
        if item.content.is_none() {
            self.children.push(item.ident.to_string());
        }
    }

    fn visit_item_use(&mut self, item: &ItemUse) {
        self.add_use(&item.tree, Names::new(), !matches!(item.vis, Visibility::Inherited));
    }

    /// The `crate` of `pub(crate)` names no item.
    fn visit_visibility(&mut self, _: &Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        let names: Names = path.segments.iter().map(|part| part.ident.to_string()).collect();
        // A variable may have the name of a module.
        if names.len() > 1 || !self.children.contains(&names[0]) {
            self.used.push(names);
        }
        visit::visit_path(self, path);
    }
}
