//! `prio.toml`.

#![no_main]

use prio_core::check_amount;
use prio_repo::Repository;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    prio_fuzz::with_file("prio.toml", bytes, |path| {
        if let Ok(config) = Repository::discover(path.parent().unwrap()).config() {
            check_amount(config.severity("tests/test_cart.py::pays")).unwrap();
            check_amount(config.criticality("src/cart.py")).unwrap();
        }
    });
});
