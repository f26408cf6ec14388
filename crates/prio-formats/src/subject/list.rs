//! A cell that lists ids: `3-7 login "a test"`.

use std::borrow::Cow;
use std::fmt::Write;
use std::ops::Range;

use crate::error::quoted;
use crate::limits::{self, ELEMENTS, OverLimit};
use crate::numbers::is_digits;

/// An id with more digits is text like any other.
const MAX_DIGITS: usize = 18;

/// What is wrong with a list.
#[derive(Debug, thiserror::Error)]
pub(super) enum ListError {
    #[error("{} {doubt}; if it is one id, put it in double quotes", quoted(.id))]
    Doubtful { id: String, doubt: Doubt },
    #[error("a list opens a quote and does not close it")]
    OpenQuote,
    #[error("a list has an empty id")]
    EmptyId,
    #[error("a space must follow the quoted id {}", quoted(.0))]
    NoSpace(String),
    #[error(transparent)]
    Limit(#[from] OverLimit),
}

/// Why a word without quotes is taken neither for one id nor for a range.
#[derive(Debug, thiserror::Error)]
pub(super) enum Doubt {
    #[error("is a range that runs backwards")]
    Backwards,
    #[error("looks like a range, but has leading zeros")]
    LeadingZeros,
    #[error("is a range of more than {ELEMENTS} ids, which is the limit")]
    TooWide,
    #[error("is in a list, whose ids have only spaces between them")]
    WrongSeparator,
}

#[derive(Debug, PartialEq)]
pub(super) enum Item<'a> {
    /// Ids that are integers, in their one plain spelling: `7`, and not `07`.
    Integers(Range<u64>),
    Text(Cow<'a, str>),
}

impl<'a> Item<'a> {
    fn of_id(id: Cow<'a, str>) -> Self {
        integer(&id).map_or(Self::Text(id), |number| Self::Integers(number..number + 1))
    }

    pub(super) fn count(&self) -> usize {
        match self {
            Self::Integers(range) => (range.end - range.start) as usize,
            Self::Text(_) => 1,
        }
    }
}

/// Reads lists, and keeps the ids that all their ranges stand for within a limit.
#[derive(Debug)]
pub(super) struct Lists {
    in_ranges: usize,
    limit: usize,
}

impl Lists {
    pub(super) fn new(limit: usize) -> Self {
        Self { in_ranges: 0, limit }
    }

    #[inline]
    pub(super) fn each_item<E: From<ListError>>(
        &mut self,
        cell: &str,
        mut each: impl FnMut(Item) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut rest = cell.trim_ascii_start();
        while !rest.is_empty() {
            let (item, after) = plain_integers(rest).map_or_else(|| other_item(rest), Ok)?;
            if item.count() > 1 {
                self.in_ranges += item.count();
                limits::ensure(self.in_ranges, self.limit, "ids in ranges")
                    .map_err(ListError::from)?;
            }
            each(item)?;
            rest = after.trim_ascii_start();
        }
        Ok(())
    }

    pub(super) fn each_id<E: From<ListError>>(
        &mut self,
        cell: &str,
        mut each: impl FnMut(&str) -> Result<(), E>,
    ) -> Result<(), E> {
        self.each_item(cell, |item| match item {
            Item::Integers(mut range) => range.try_for_each(|number| each(&number.to_string())),
            Item::Text(id) => each(&id),
        })
    }
}

/// The integer or range that `text` begins with, and what follows. Large tables hold little else.
#[inline]
fn plain_integers(text: &str) -> Option<(Item<'_>, &str)> {
    let (first, rest) = leading_integer(text)?;
    let (last, rest) = rest.strip_prefix('-').map_or(Some((first, rest)), leading_integer)?;
    let ends = rest.as_bytes().first().is_none_or(u8::is_ascii_whitespace);
    let fits = first <= last && last - first < ELEMENTS as u64;
    (ends && fits).then_some((Item::Integers(first..last + 1), rest))
}

#[inline]
fn leading_integer(text: &str) -> Option<(u64, &str)> {
    let mut number = 0;
    let mut length = 0;
    for digit in text.bytes().take(MAX_DIGITS).take_while(u8::is_ascii_digit) {
        number = number * 10 + u64::from(digit - b'0');
        length += 1;
    }
    (length == 1 || length > 1 && !text.starts_with('0')).then(|| (number, &text[length..]))
}

fn integer(id: &str) -> Option<u64> {
    leading_integer(id).filter(|(_, rest)| rest.is_empty()).map(|(number, _)| number)
}

fn other_item(text: &str) -> Result<(Item<'_>, &str), ListError> {
    if let Some(rest) = text.strip_prefix('"') {
        return quoted_item(rest);
    }
    let (id, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    if id.is_empty() {
        return Ok((Item::Integers(0..0), rest));
    }
    let doubt = match looks_like_range(id) {
        Some((first, last)) => match range(first, last) {
            Ok(range) => return Ok((Item::Integers(range), rest)),
            Err(doubt) => doubt,
        },
        None if has_wrong_separator(id) => Doubt::WrongSeparator,
        None => return Ok((Item::of_id(id.into()), rest)),
    };
    Err(ListError::Doubtful { id: id.into(), doubt })
}

/// The ids from `first` to `last`, which are both digits.
fn range(first: &str, last: &str) -> Result<Range<u64>, Doubt> {
    match (integer(first), integer(last)) {
        (Some(first), Some(last)) if first > last => Err(Doubt::Backwards),
        (Some(first), Some(last)) if last - first < ELEMENTS as u64 => Ok(first..last + 1),
        _ if [first, last].iter().any(|end| end.len() > 1 && end.starts_with('0')) => {
            Err(Doubt::LeadingZeros)
        }
        _ => Err(Doubt::TooWide),
    }
}

fn quoted_item(text: &str) -> Result<(Item<'_>, &str), ListError> {
    let mut id = String::new();
    let mut rest = text;
    loop {
        let (piece, after) = rest.split_once('"').ok_or(ListError::OpenQuote)?;
        id.push_str(piece);
        match after.strip_prefix('"') {
            Some(more) => rest = more,
            None if id.is_empty() => return Err(ListError::EmptyId),
            None if after.starts_with(|c: char| !c.is_whitespace()) => {
                return Err(ListError::NoSpace(id));
            }
            None => return Ok((Item::of_id(id.into()), after)),
        }
        id.push('"');
    }
}

fn looks_like_range(id: &str) -> Option<(&str, &str)> {
    id.split_once(['-', '–']).filter(|(first, last)| is_digits(first) && is_digits(last))
}

/// As in `f1, f2` and `1,2,5-7`.
fn has_wrong_separator(id: &str) -> bool {
    let numeric = id.bytes().all(|byte| byte.is_ascii_digit() || b",;-".contains(&byte));
    id.ends_with([',', ';']) || numeric && id.contains([',', ';'])
}

/// `ids` as a cell, each spelled out.
pub(super) fn of_ids<'a>(ids: impl IntoIterator<Item = &'a str>) -> String {
    of_items(ids.into_iter().map(|id| Item::of_id(id.into())), false)
}

/// The same with runs of integers as ranges, for coverage and detections.
pub(super) fn of_columns<'a>(ids: impl IntoIterator<Item = &'a str>) -> String {
    of_items(ids.into_iter().map(|id| Item::of_id(id.into())), true)
}

pub(super) fn of_integers(numbers: impl IntoIterator<Item = usize>) -> String {
    let items = numbers.into_iter().map(|number| Item::Integers(number as u64..number as u64 + 1));
    of_items(items, true)
}

fn of_items<'a>(items: impl Iterator<Item = Item<'a>>, as_ranges: bool) -> String {
    let mut joined: Vec<Item> = Vec::new();
    for item in items {
        match (joined.last_mut(), item) {
            (Some(Item::Integers(run)), Item::Integers(next))
                if as_ranges && run.end == next.start =>
            {
                run.end = next.end;
            }
            (_, item) => joined.push(item),
        }
    }
    let mut cell = String::new();
    for item in joined {
        let written = match &item {
            Item::Integers(run) if item.count() == 1 => write!(cell, "{} ", run.start),
            Item::Integers(run) => write!(cell, "{}-{} ", run.start, run.end - 1),
            Item::Text(id) if needs_quotes(id) => write!(cell, "\"{}\" ", id.replace('"', "\"\"")),
            Item::Text(id) => write!(cell, "{id} "),
        };
        written.expect("a string takes any text");
    }
    cell.pop();
    cell
}

fn needs_quotes(id: &str) -> bool {
    id.contains(|c: char| c.is_whitespace() || "\",;".contains(c)) || looks_like_range(id).is_some()
}
