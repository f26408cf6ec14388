//! Runs oxc's parser where it cannot overflow the stack.
//!
//! The parser recurses and has no limit of its own. How deeply a text nests is known only once it
//! is parsed, since a bracket may stand in a string, and `!!!a` nests with none. But each level
//! takes at least one word or sign. So the parser gets a thread with a stack for all of those, of
//! which only the part that it uses takes up memory.

use std::thread;

use oxc_allocator::Allocator;
use oxc_parser::config::TokensParserConfig;
use oxc_parser::{ParseOptions, Parser, ParserReturn};
use oxc_span::SourceType;

use super::lookahead;
use super::tree::Tree;

/// A text with more words and signs, which is about a megabyte of code, is not parsed.
const MAX_WORDS_AND_SIGNS: usize = 250_000;
/// In bytes. That is about twice what the costliest construct takes in a build without optimization.
const STACK_PER_WORD_OR_SIGN: usize = 8 << 10;
const LEAST_STACK: usize = 1 << 20;

/// What `read` makes of the syntax tree of `text`. `None` if there is no tree to be had.
pub(super) fn with_tree<T: Send>(
    path: &str,
    text: &str,
    read: impl FnOnce(&Tree<'_>) -> T + Send,
) -> Option<T> {
    let count = count_words_and_signs(text);
    if count > MAX_WORDS_AND_SIGNS || lookahead::is_too_long(text) {
        return None;
    }
    let thread = thread::Builder::new().stack_size(LEAST_STACK + count * STACK_PER_WORD_OR_SIGN);
    thread::scope(|scope| {
        let parsing = thread.spawn_scoped(scope, || {
            let allocator = Allocator::default();
            let parsed = parse(&allocator, path, text)?;
            Some(read(&Tree::of(text, &parsed)?))
        });
        parsing.ok()?.join().ok()?
    })
}

/// Leaves out the signs that can only end or separate, since those open no level.
fn count_words_and_signs(text: &str) -> usize {
    let mut count = 0;
    let mut is_in_word = false;
    for character in text.chars() {
        let is_letter = character.is_alphanumeric() || character == '_';
        let starts_word = is_letter && !is_in_word;
        let is_sign = !is_letter && !character.is_whitespace() && !")]},;".contains(character);
        count += usize::from(starts_word || is_sign);
        is_in_word = is_letter;
    }
    count
}

fn parse<'a>(allocator: &'a Allocator, path: &str, text: &'a str) -> Option<ParserReturn<'a>> {
    let source_type = SourceType::from_path(path).ok()?;
    if source_type.is_typescript() {
        return Some(parse_as(allocator, text, source_type));
    }
    let parsed = parse_as(allocator, text, source_type.with_jsx(true));
    if parsed.diagnostics.is_empty() {
        return Some(parsed);
    }
    // Flow's types stand in `.js` files, and most of them read as TypeScript's.
    let typed = parse_as(allocator, text, source_type.with_typescript(true).with_jsx(true));
    Some(if typed.diagnostics.is_empty() { typed } else { parsed })
}

fn parse_as<'a>(allocator: &'a Allocator, text: &'a str, kind: SourceType) -> ParserReturn<'a> {
    // A CommonJS module is the body of a function.
    let options = ParseOptions { allow_return_outside_function: true, ..ParseOptions::default() };
    Parser::new(allocator, text, kind).with_options(options).with_config(TokensParserConfig).parse()
}
