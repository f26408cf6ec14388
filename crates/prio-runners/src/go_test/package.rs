//! One package, as `go list` prints it.

use std::path::{Path, PathBuf};

use serde::Deserialize;

/// The fields of a [`Package`].
pub(super) const FIELDS: &str = "-json=ImportPath,Name,Dir,DepOnly,ForTest,Standard,Incomplete,\
    Module,DefaultGODEBUG,Imports,Deps,GoFiles,CgoFiles,CFiles,CXXFiles,MFiles,HFiles,FFiles,SFiles,\
    SwigFiles,SwigCXXFiles,SysoFiles,EmbedFiles,IgnoredGoFiles,IgnoredOtherFiles,TestGoFiles,\
    XTestGoFiles,TestEmbedFiles,XTestEmbedFiles,TestImports,XTestImports,CgoCFLAGS,CgoCPPFLAGS,\
    CgoCXXFLAGS,CgoLDFLAGS";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(super) struct Package {
    /// A copy that is built for the tests of another ends in that one's, as in `a [b.test]`.
    pub(super) import_path: String,
    pub(super) name: String,
    pub(super) dir: PathBuf,
    dep_only: bool,
    pub(super) for_test: String,
    pub(super) standard: bool,
    /// Whether it, or a package that it imports, has an error.
    pub(super) incomplete: bool,
    pub(super) module: Option<Module>,
    #[serde(rename = "DefaultGODEBUG")]
    pub(super) default_godebug: String,
    pub(super) imports: Vec<String>,
    pub(super) deps: Vec<String>,
    pub(super) go_files: Vec<String>,
    pub(super) cgo_files: Vec<String>,
    c_files: Vec<String>,
    #[serde(rename = "CXXFiles")]
    cxx_files: Vec<String>,
    m_files: Vec<String>,
    h_files: Vec<String>,
    f_files: Vec<String>,
    s_files: Vec<String>,
    swig_files: Vec<String>,
    #[serde(rename = "SwigCXXFiles")]
    swig_cxx_files: Vec<String>,
    syso_files: Vec<String>,
    embed_files: Vec<String>,
    pub(super) ignored_go_files: Vec<String>,
    pub(super) ignored_other_files: Vec<String>,
    pub(super) test_go_files: Vec<String>,
    pub(super) x_test_go_files: Vec<String>,
    test_embed_files: Vec<String>,
    x_test_embed_files: Vec<String>,
    test_imports: Vec<String>,
    x_test_imports: Vec<String>,
    #[serde(rename = "CgoCFLAGS")]
    pub(super) cgo_c_flags: Vec<String>,
    #[serde(rename = "CgoCPPFLAGS")]
    pub(super) cgo_cpp_flags: Vec<String>,
    #[serde(rename = "CgoCXXFLAGS")]
    pub(super) cgo_cxx_flags: Vec<String>,
    #[serde(rename = "CgoLDFLAGS")]
    pub(super) cgo_ld_flags: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(super) struct Module {
    pub(super) path: String,
    /// It is empty for one that is taken from a folder.
    version: String,
    replace: Option<Box<Module>>,
    /// That of the language.
    go_version: String,
    pub(super) go_mod: PathBuf,
}

impl Module {
    fn in_effect(&self) -> &Self {
        self.replace.as_deref().unwrap_or(self)
    }

    /// Which code it stands for, and in which language.
    pub(super) fn resolved(&self) -> String {
        let Self { path, version, .. } = self.in_effect();
        format!("{path} {version} {}", self.go_version)
    }
}

impl Package {
    /// Whether the command names it.
    pub(super) fn is_named(&self) -> bool {
        !self.dep_only && self.for_test.is_empty() && !self.is_test_binary()
    }

    /// A real package may end in `.test` too, but its files do not lie in Go's cache.
    pub(super) fn is_test_binary(&self) -> bool {
        self.import_path.ends_with(".test")
            && self.go_files.iter().all(|file| Path::new(file).is_absolute())
    }

    /// Whether it is the `a_test` that lies beside the package `a`.
    pub(super) fn is_external_test(&self) -> bool {
        self.name_in_imports().strip_suffix("_test") == Some(&self.for_test)
    }

    pub(super) fn name_in_imports(&self) -> &str {
        without_variant(&self.import_path)
    }

    /// Whether its files can be edited, so that no version stands for them.
    pub(super) fn is_local(&self) -> bool {
        if self.standard || !self.dir.is_absolute() {
            return false;
        }
        let Some(module) = &self.module else { return true };
        module.in_effect().version.is_empty() || self.is_vendored()
    }

    pub(super) fn is_vendored(&self) -> bool {
        self.dir.ends_with(Path::new("vendor").join(self.name_in_imports()))
    }

    pub(super) fn imports_in_tests(&self, wanted: &str) -> bool {
        self.test_imports.iter().chain(&self.x_test_imports).any(|name| name == wanted)
    }

    /// Its sources in C, assembly and the like.
    pub(super) fn foreign_files(&self) -> impl Iterator<Item = &String> {
        let lists = [
            &self.c_files,
            &self.cxx_files,
            &self.m_files,
            &self.h_files,
            &self.f_files,
            &self.s_files,
            &self.swig_files,
            &self.swig_cxx_files,
        ];
        lists.into_iter().flatten()
    }

    pub(super) fn built_files(&self) -> impl Iterator<Item = &String> {
        let lists = [&self.go_files, &self.cgo_files, &self.syso_files, &self.embed_files];
        lists.into_iter().flatten().chain(self.foreign_files())
    }

    pub(super) fn test_files(&self) -> impl Iterator<Item = &String> {
        let lists = [
            &self.test_go_files,
            &self.x_test_go_files,
            &self.test_embed_files,
            &self.x_test_embed_files,
        ];
        lists.into_iter().flatten()
    }
}

/// `a` for `a [b.test]`.
pub(super) fn without_variant(import_path: &str) -> &str {
    import_path.split_once(" [").map_or(import_path, |(plain, _)| plain)
}
