//! The files that `prio init` reads, with a form feed between them. Nothing in them may get into a
//! pipeline as more than a plain word.

#![no_main]

use std::fs;

const FILES: [&str; 8] = [
    "pyproject.toml",
    "package.json",
    ".python-version",
    ".nvmrc",
    "requirements.txt",
    "uv.lock",
    "pnpm-lock.yaml",
    "CMakeLists.txt",
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let root = tempfile::TempDir::new().unwrap();
    for (name, text) in FILES.iter().zip(prio_fuzz::parts::<8>(bytes)) {
        if !text.is_empty() {
            fs::write(root.path().join(name), text).unwrap();
        }
    }
    prio_init::unread_manifests(root.path());
    for recipe in prio_init::find_suites(root.path()).into_iter().map(|suite| suite.recipe) {
        let text = [recipe.install.concat(), recipe.command, recipe.toolchain.image].concat();
        assert!(
            text.chars().all(|c| c.is_ascii_alphanumeric() || " .-_/:@='[]".contains(c)),
            "{text}"
        );
    }
});
