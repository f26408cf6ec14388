//! Tells a project that CTest tests, and how its tests are built.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use crate::recipe::text_of;
use crate::{Downloads, Recipe, Toolchain};

static OPTION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?im-u)^[ \t]*(?:cmake_dependent_)?option\s*\(\s*(\w+)").expect("valid")
});
/// The usual names of the option for a project's ordinary tests. `X_BUILD_FUZZ_TESTS` is not one.
static FOR_TESTS: LazyLock<Regex> = LazyLock::new(|| {
    let before = r"(\w+_)?(build|enable|with)_?|[a-z0-9]+_";
    Regex::new(&format!(r"(?i-u)^({before})?(unit_?)?test(s|ing)?$")).expect("valid")
});
static AGAINST_TESTS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i-u)^(no|skip|disable|without)_").expect("valid"));

pub(super) fn of(folder: &Path) -> Option<Recipe> {
    // Only the top folder's lists may turn testing on.
    let lists = text_of(folder, "CMakeLists.txt");
    let lowercase = lists.to_lowercase();
    if !lowercase.contains("enable_testing") && !lowercase.contains("include(ctest)") {
        return None;
    }
    let mut configure = "cmake -B build".to_string();
    for option in OPTION.captures_iter(&lists) {
        let name = &option[1];
        if FOR_TESTS.is_match(name) && !AGAINST_TESTS.is_match(name) {
            configure += &format!(" -D{name}=ON");
        }
    }
    let mut toolchain = Toolchain::image("gcc:14");
    toolchain.missing_from_image = Some("apt-get update && apt-get install --yes cmake");
    Some(Recipe {
        toolchain,
        downloads: Downloads::default(),
        install: vec![configure, "cmake --build build --parallel 4".into()],
        command: "ctest --test-dir build --output-on-failure --no-tests=error".into(),
        tracing_flags: None,
        check: None,
    })
}
