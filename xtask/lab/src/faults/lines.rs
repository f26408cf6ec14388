//! Lines and blocks, told by indentation alone. Each line holds its line break.

use std::ops::Range;

pub fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// Whether it starts with a closing bracket, and so belongs to a line above.
pub fn is_closer(line: &str) -> bool {
    line.trim_start().starts_with([')', ']', '}'])
}

pub fn is_comment(line: &str) -> bool {
    let first = line.split_whitespace().next();
    matches!(first, Some("#" | "#:" | "//" | "///" | "//!" | "/*" | "/**" | "*" | "*/"))
}

pub fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|letter| !is_of_word(letter)).filter(|word| !word.is_empty())
}

pub fn is_of_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn is_decorator(line: &str) -> bool {
    line.trim_start().starts_with('@') || line.trim_start().starts_with("#[")
}

/// The line at `at`, with all that is indented below it and the decorators above it.
pub fn block(lines: &[&str], at: usize) -> Range<usize> {
    let depth = indentation(lines[at]);
    let mut block = at..at + 1;
    for (next, line) in lines.iter().enumerate().skip(at + 1) {
        if line.trim().is_empty() {
            continue;
        }
        if indentation(line) < depth || (indentation(line) == depth && !is_closer(line)) {
            break;
        }
        block.end = next + 1;
    }
    while !is_decorator(lines[at]) && block.start > 0 && is_decorator(lines[block.start - 1]) {
        block.start -= 1;
    }
    block
}

/// The lines that start the other blocks under the same line as `at`, nearest first.
pub fn siblings(lines: &[&str], at: usize) -> Vec<usize> {
    let mut found = siblings_among(lines, at, at + 1..lines.len());
    found.extend(siblings_among(lines, at, (0..at).rev()));
    found.sort_by_key(|other| other.abs_diff(at));
    found
}

fn siblings_among(lines: &[&str], at: usize, others: impl Iterator<Item = usize>) -> Vec<usize> {
    let depth = indentation(lines[at]);
    let mut found = Vec::new();
    for other in others {
        let line = lines[other];
        if line.trim().is_empty() || is_comment(line) {
            continue;
        }
        if indentation(line) < depth {
            break;
        }
        let is_alike = is_decorator(line) == is_decorator(lines[at]);
        if indentation(line) == depth && !is_closer(line) && is_alike {
            found.push(other);
        }
    }
    found
}

/// The text with `replacement` in place of the lines of `range`.
pub fn replace(lines: &[&str], range: Range<usize>, replacement: &str) -> String {
    lines[..range.start].concat() + replacement + &lines[range.end..].concat()
}

pub fn delete(lines: &[&str], at: usize) -> String {
    replace(lines, block(lines, at), "")
}

pub fn repeat(lines: &[&str], at: usize) -> String {
    let block = block(lines, at);
    replace(lines, block.clone(), &lines[block].concat().repeat(2))
}

/// `None` if the two blocks overlap.
pub fn swap(lines: &[&str], one: usize, other: usize) -> Option<String> {
    let first = block(lines, one.min(other));
    let second = block(lines, one.max(other));
    let between = lines.get(first.end..second.start)?;
    let both = first.start..second.end;
    Some(replace(lines, both, &[&lines[second], between, &lines[first]].concat().concat()))
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "a = [\n  1,\n\n  2,\n]\n\n@route\ndef f():\n  b\nc\n";

    fn lines() -> Vec<&'static str> {
        TEXT.split_inclusive('\n').collect()
    }

    #[test]
    fn a_block_goes_with_what_it_holds_and_its_closing_bracket() {
        assert_eq!(delete(&lines(), 0), "\n@route\ndef f():\n  b\nc\n");
        assert_eq!(delete(&lines(), 1), TEXT.replace("  1,\n", ""));
    }

    #[test]
    fn a_decorator_goes_with_its_block_or_alone() {
        assert_eq!(delete(&lines(), 7), "a = [\n  1,\n\n  2,\n]\n\nc\n");
        assert_eq!(delete(&lines(), 6), TEXT.replace("@route\n", ""));
    }

    #[test]
    fn a_repeated_block_follows_itself() {
        assert_eq!(repeat(&lines(), 7), TEXT.replace("c\n", "@route\ndef f():\n  b\nc\n"));
    }

    #[test]
    fn swapped_blocks_leave_what_is_between_them() {
        let swapped = "c\n\n@route\ndef f():\n  b\na = [\n  1,\n\n  2,\n]\n";
        assert_eq!(swap(&lines(), 9, 0).unwrap(), swapped);
        assert_eq!(swap(&lines(), 0, 1), None);
    }

    #[test]
    fn siblings_stand_under_the_same_line() {
        assert_eq!(siblings(&lines(), 1), [3]);
        assert_eq!(siblings(&lines(), 7), [9, 0]);
        assert!(siblings(&lines(), 8).is_empty());
    }
}
