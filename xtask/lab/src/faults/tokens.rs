//! Changes one token of a line.

use std::collections::BTreeSet;
use std::ops::Range;

use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use super::lines::is_of_word;

const OPPOSITES: [[&str; 2]; 13] = [
    ["true", "false"],
    ["True", "False"],
    ["and", "or"],
    ["&&", "||"],
    ["==", "!="],
    ["===", "!=="],
    ["<", "<="],
    [">", ">="],
    ["+", "-"],
    ["*", "/"],
    ["+=", "-="],
    ["|", "&"],
    ["min", "max"],
];
const OPERATOR_SIGNS: &str = "=!<>&|+-*/";

/// A change to a value nearly always leaves a file that loads, one to a name seldom does, and one
/// to a word before another word, which is mostly a keyword, hardly ever.
const OF_VALUE: u32 = 24;
const OF_NAME: u32 = 6;
const OF_KEYWORD: u32 = 1;

struct Token {
    bytes: Range<usize>,
    weight: u32,
}

/// The line at `at` with one token changed, if it has any.
pub fn change(lines: &[&str], at: usize, random: &mut ChaCha8Rng) -> Option<String> {
    let line = lines[at];
    let tokens = tokens(line);
    let token = tokens.choose_weighted(random, |token| token.weight).ok()?;
    let old = &line[token.bytes.clone()];
    let new = if let Some(opposite) = opposite(old) {
        opposite.into()
    } else if let Ok(number) = old.parse::<u32>() {
        [u64::from(number) + 1, u64::from(number / 2)].choose(random)?.to_string()
    } else {
        let alike = words_after(lead_of(line, token.bytes.start), lines, old);
        alike.choose(random).map_or_else(|| format!("{old}x"), |word| word.to_string())
    };
    let mut changed = line.to_string();
    changed.replace_range(token.bytes.clone(), &new);
    Some(changed)
}

fn opposite(token: &str) -> Option<&'static str> {
    let pair = OPPOSITES.iter().find(|pair| pair.contains(&token))?;
    Some(if pair[0] == token { pair[1] } else { pair[0] })
}

fn tokens(line: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    for bytes in runs(line, |sign| OPERATOR_SIGNS.contains(sign)) {
        let stands_apart = line[..bytes.start].ends_with(' ') && line[bytes.end..].starts_with(' ');
        if stands_apart && opposite(&line[bytes.clone()]).is_some() {
            tokens.push(Token { bytes, weight: OF_VALUE });
        }
    }
    for bytes in runs(line, is_of_word) {
        let word = &line[bytes.clone()];
        let is_quoted = line[..bytes.start].matches(['"', '\'', '`']).count() % 2 == 1;
        let next = line[bytes.end..].strip_prefix(' ').unwrap_or_default();
        let weight = if is_quoted || opposite(word).is_some() || word.parse::<u32>().is_ok() {
            OF_VALUE
        } else if next.starts_with(is_of_word) {
            OF_KEYWORD
        } else {
            OF_NAME
        };
        tokens.push(Token { bytes, weight });
    }
    tokens
}

/// Each longest stretch of `line` whose letters all `belong`.
fn runs(line: &str, belongs: fn(char) -> bool) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for (at, letter) in line.char_indices() {
        if !belongs(letter) {
            continue;
        }
        let end = at + letter.len_utf8();
        match runs.last_mut() {
            Some(last) if last.end == at => last.end = end,
            _ => runs.push(at..end),
        }
    }
    runs
}

/// What stands before the word at `start`, back to the start of the word before it.
fn lead_of(line: &str, start: usize) -> &str {
    let before = line[..start].trim_end_matches(|letter| !is_of_word(letter));
    &line[before.trim_end_matches(is_of_word).len()..start]
}

/// The other words that follow the same `lead` in the file, and so may well fit in its place.
fn words_after<'a>(lead: &str, lines: &[&'a str], old: &str) -> Vec<&'a str> {
    let mut found = BTreeSet::new();
    for line in lines {
        for bytes in runs(line, is_of_word) {
            if lead_of(line, bytes.start) == lead {
                found.insert(&line[bytes]);
            }
        }
    }
    found.into_iter().filter(|word| *word != old).collect()
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    fn changes(lines: &[&str]) -> Vec<String> {
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let all: BTreeSet<_> = (0..500).filter_map(|_| change(lines, 0, &mut random)).collect();
        all.into_iter().collect()
    }

    #[test]
    fn one_number_operator_or_word_changes_at_a_time() {
        assert_eq!(changes(&["é < 4"]), ["é < 2", "é < 5", "é <= 4", "éx < 4"]);
        assert_eq!(changes(&["<True>"]), ["<False>"]);
    }

    #[test]
    fn a_word_gives_way_to_one_that_stands_in_a_like_spot() {
        assert_eq!(changes(&["db.Text()", "db.Date()", "db(other)"]), ["db.Date()", "dbx.Text()"]);
    }

    #[test]
    fn a_line_of_brackets_has_nothing_to_change() {
        assert!(changes(&["({["]).is_empty());
    }
}
