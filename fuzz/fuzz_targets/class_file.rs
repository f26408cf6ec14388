//! A class file of the JVM.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = prio_source::class_file::Class::parse(bytes);
});
