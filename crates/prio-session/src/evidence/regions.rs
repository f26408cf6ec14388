//! Numbers the functions that coverage has measured, under the paths that their files have today.

use std::sync::Arc;

use prio_core::Ids;
use prio_formats::Hits;
use prio_source::{Function, Module, language_of};
use prio_techniques::names::{is_named_as_tests, stem};

/// A function, or all of a file that cannot be parsed.
pub(super) struct Region {
    pub(super) path: String,
    /// Whether it is the code of tests or of their helpers, and not the code under test.
    pub(super) is_test_code: bool,
    parsed: Option<ParsedFunction>,
}

struct ParsedFunction {
    module: Arc<Module>,
    position: usize,
}

/// A file as one snapshot saw it.
pub(super) struct MeasuredFile {
    pub(super) path: String,
    pub(super) module: Option<Arc<Module>>,
    /// The region of each function of the module.
    pub(super) regions: Vec<usize>,
}

#[derive(Default)]
pub(super) struct Regions {
    pub(super) ids: Ids,
    pub(super) all: Vec<Region>,
}

impl Region {
    pub(super) fn function(&self) -> Option<&Function> {
        let parsed = self.parsed.as_ref()?;
        Some(&parsed.module.functions()[parsed.position])
    }
}

impl Regions {
    pub(super) fn add_file(&mut self, path: &str, module: Option<Arc<Module>>) -> MeasuredFile {
        // A file of which nothing could be parsed is one region.
        let module = module.filter(|module| !module.is_opaque || !module.functions().is_empty());
        let mut regions = Vec::new();
        if let Some(module) = &module {
            for (position, function) in module.functions().iter().enumerate() {
                let parsed = ParsedFunction { module: Arc::clone(module), position };
                regions.push(self.add(&region_id(path, &function.name), path, Some(parsed)));
            }
        }
        MeasuredFile { path: path.into(), module, regions }
    }

    /// The regions of `file` that ran.
    pub(super) fn hit_by(&mut self, hits: &Hits, file: &MeasuredFile) -> Vec<usize> {
        let mut regions = Vec::new();
        let Some(module) = &file.module else {
            if *hits != Hits::default() {
                regions.push(self.add(&file.path, &file.path, None));
            }
            for name in &hits.functions {
                regions.push(self.add(&region_id(&file.path, name), &file.path, None));
            }
            return regions;
        };
        // Searched once for each function, which is several times faster in a list than in a tree.
        let lines: Vec<u32> = hits.lines.iter().copied().collect();
        for (function, &region) in module.functions().iter().zip(&file.regions) {
            let first = lines.partition_point(|line| line < function.lines.start());
            if lines.get(first).is_some_and(|line| function.lines.contains(line)) {
                regions.push(region);
            }
        }
        regions
    }

    pub(super) fn of_function(&self, path: &str, function: &Function) -> Option<usize> {
        self.ids.position(&region_id(path, &function.name))
    }

    fn add(&mut self, id: &str, path: &str, parsed: Option<ParsedFunction>) -> usize {
        let number = self.ids.intern(id);
        if number == self.all.len() {
            let mut region = Region { path: path.into(), is_test_code: false, parsed };
            region.is_test_code = is_test_code(path, region.function());
            self.all.push(region);
        }
        number
    }
}

fn region_id(path: &str, function: &str) -> String {
    format!("{path}::{function}")
}

fn is_test_code(path: &str, function: Option<&Function>) -> bool {
    let is_in_a_folder_of_tests = path.split('/').any(|part| matches!(part, "test" | "tests"));
    if is_in_a_folder_of_tests || is_named_as_tests(path) || stem(path) == "tests" {
        return true;
    }
    let Some(conventions) = language_of(path).map(|language| language.conventions()) else {
        return false;
    };
    if conventions.test_helper_modules.contains(&stem(path)) {
        return true;
    }
    match (conventions.inline_test_module, function) {
        (Some(module), Some(function)) => {
            function.is_test || function.name.split("::").any(|part| part == module)
        }
        _ => false,
    }
}
