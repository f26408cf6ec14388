//! The values of flags. What is accepted must print as something that is accepted.

#![no_main]

use std::fmt::Display;
use std::str::FromStr;

use prio_costmodels::Price;
use prio_techniques::{Budget, Shard, Share};

fn check<T: FromStr + Display>(text: &str) {
    if let Ok(value) = text.parse::<T>() {
        assert!(value.to_string().parse::<T>().is_ok(), "{text:?} prints as {value}");
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    check::<Budget>(&text);
    check::<Shard>(&text);
    check::<Share>(&text);
    _ = text.parse::<Price>();
    _ = prio_formats::parse_time(&text);
});
