//! What holds for a module of any language.

use std::sync::Arc;
use std::thread;

use prio_source::{Module, Modules, content_digest, content_digest_of_reader};

const TEXT: &[u8] = b"def f(a):\n    if a:\n        return 1\n";

#[test]
fn what_is_no_text_of_a_known_language_or_is_too_large_is_opaque() {
    assert!(Module::parse("a.txt", TEXT).is_opaque);
    assert!(Module::parse("a.py", b"a = '\xff'").is_opaque);
    assert!(Module::parse("a.py", &vec![b'\n'; (4 << 20) + 1]).is_opaque);
}

#[test]
fn no_literal_or_comment_is_stored() {
    for [path, text] in [
        ["a.py", "if k == 'hunter2': # hunter2\n  d['hunter2'] = getattr(a, 'hunter2', 48151623)"],
        ["a.py", "__all__ = ['hunter2']\ndef f(a: 'hunter2'): patch('a.hunter2')"],
        ["a.rs", "impl A<48151623, \"hunter2\"> { fn f() { g(\"{hunter2}\") } }"],
        ["a.rs", "use a::/* hunter2 */b;\nm![\"hunter2\"];"],
        ["a.ts", "import { 'hunter2' as a } from 'https://u:hunter2@example.com/a'"],
        ["a.ts", "class A { 48151623() {} 'hunter2'() {} }\ndeclare module 'hunter2' {}"],
    ] {
        let module = Module::parse_with_statements(path, text.as_bytes());
        assert!(!module.is_opaque, "{text}");
        let stored = String::from_utf8_lossy(&module.to_bytes()).into_owned();
        assert!(!stored.contains("hunter2") && !stored.contains("48151623"), "{text}");
    }
}

#[test]
fn bytes_give_the_module_back_with_its_statements() {
    let module = Module::parse_with_statements("a.py", TEXT);
    assert_eq!(module.functions()[0].statements.len(), 2);
    assert_eq!(Module::from_bytes(&module.to_bytes()), Some(module));
}

#[test]
fn bytes_that_several_snapshots_hold_are_unpacked_once() {
    let packed = Module::parse_with_statements("a.py", TEXT).to_bytes();
    let modules = Modules::default();
    assert!(Arc::ptr_eq(&modules.unpack(&packed).unwrap(), &modules.unpack(&packed).unwrap()));
    assert_eq!(modules.unpack(&[]), None);
}

#[test]
fn bytes_of_an_earlier_version_or_that_are_cut_short_give_no_module() {
    let bytes = Module::parse_with_statements("a.py", TEXT).to_bytes();
    for version in 0..bytes[0] {
        assert_eq!(Module::from_bytes(&[&[version], &bytes[1..]].concat()), None);
    }
    for length in 0..bytes.len() {
        assert_eq!(Module::from_bytes(&bytes[..length]), None);
    }
}

#[test]
fn traces_hold_the_same_bytes_whichever_pass_made_a_module() {
    let plain = postcard::to_allocvec(&Module::parse("a.py", TEXT)).unwrap();
    let measured = postcard::to_allocvec(&Module::parse_with_statements("a.py", TEXT)).unwrap();
    assert_eq!(plain, measured);
}

#[test]
fn threads_that_ask_for_the_same_text_share_one_module() {
    let modules = Modules::default();
    let found = thread::scope(|scope| {
        let threads = [(); 8].map(|()| scope.spawn(|| modules.get("a.py", TEXT)));
        threads.map(|thread| thread.join().unwrap())
    });
    assert!(found.iter().all(|module| Arc::ptr_eq(module, &found[0])));
    assert!(!Arc::ptr_eq(&modules.get("b.py", TEXT), &found[0]));
    assert!(modules.get("a.py", b"").functions().is_empty());
}

#[test]
fn a_module_with_statements_also_serves_who_needs_none() {
    let modules = Modules::default();
    assert!(!modules.get("a.py", TEXT).has_statements());
    let measured = modules.get_with_statements("a.py", TEXT);
    assert!(measured.has_statements());
    modules.remember("a.py", content_digest(TEXT), Module::parse("a.py", TEXT).into());
    assert!(Arc::ptr_eq(&modules.get("a.py", TEXT), &measured));
}

#[test]
fn a_module_that_is_remembered_is_not_parsed() {
    let modules = Modules::default();
    let known = Arc::new(Module::parse("a.py", TEXT));
    modules.remember("a.py", content_digest_of_reader(TEXT).unwrap(), Arc::clone(&known));
    assert!(Arc::ptr_eq(&modules.get("a.py", TEXT), &known));
}
