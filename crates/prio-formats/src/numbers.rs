//! The numbers of one file, in any country's spelling.
//!
//! `1,234` means one thing beside `0,05` and another beside `0.5`, so such a number gets its value
//! only when the whole file has been read.

use prio_core::MAX_AMOUNT;

use crate::error::quoted;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Mark {
    Point,
    Comma,
}

#[derive(Debug, Default)]
pub(crate) struct Numbers {
    values: Vec<f64>,
    /// By [`Mark`]: whether some number has it as a decimal mark beyond doubt.
    shown: [bool; 2],
    /// By [`Mark`]: the numbers in which it could also separate thousands.
    open: [Option<Open>; 2],
}

#[derive(Debug)]
struct Open {
    first_line: u64,
    first_text: String,
    positions: Vec<usize>,
}

impl Open {
    /// Gives these numbers the value that they have if their mark separates thousands.
    fn take_as_thousands(&self, values: &mut [f64]) {
        for &position in &self.positions {
            values[position] = (values[position] * 1000.0).round();
        }
    }

    /// The doubt where the first of these numbers was guessed to be what `values` has.
    fn guess(&self, values: &[f64], thousands: bool) -> Doubt {
        let value = values[self.positions[0]];
        let other = if thousands { value / 1000.0 } else { (value * 1000.0).round() };
        let message = format!("{} could be {value} or {other}", self.first_text);
        Doubt { line: self.first_line, message, guessed: true }
    }
}

/// Why a text is not the number that was expected. It prints as the end of a sentence.
#[derive(Debug, thiserror::Error)]
pub(crate) enum BadNumber {
    #[error("is empty")]
    Empty,
    #[error("is {0}, and cannot be negative")]
    Negative(String),
    #[error("is {}, which is too large", quoted(.0))]
    TooLarge(String),
    #[error("is {}, which is not a number", quoted(.0))]
    Text(String),
}

/// A number whose meaning the file does not quite show.
#[derive(Debug)]
pub(crate) struct Doubt {
    pub(crate) line: u64,
    pub(crate) message: String,
    /// Whether the value that it was given is a guess.
    pub(crate) guessed: bool,
}

impl Numbers {
    /// Adds the number that `text` spells, and returns it with any open mark as a decimal one.
    pub(crate) fn read(&mut self, text: &str, line: u64) -> Option<f64> {
        let (value, mark) = parse(text)?;
        match mark {
            Some(mark) if could_be_thousands(text) => {
                let open = self.open[mark as usize].get_or_insert_with(|| Open {
                    first_line: line,
                    first_text: quoted(text),
                    positions: Vec::new(),
                });
                open.positions.push(self.values.len());
            }
            Some(mark) => self.shown[mark as usize] = true,
            None => {}
        }
        self.values.push(value);
        Some(value)
    }

    /// Adds a number that is not negative, or else says what `text` is.
    pub(crate) fn read_amount(&mut self, text: &str, line: u64) -> Result<(), BadNumber> {
        match parse(text) {
            Some((value, _)) if value < 0.0 => Err(BadNumber::Negative(text.into())),
            Some((value, None)) => {
                self.push(value);
                Ok(())
            }
            _ => self.read(text, line).map(drop).ok_or_else(|| not_a_number(text)),
        }
    }

    /// Adds a number that the file does not spell, such as a default.
    pub(crate) fn push(&mut self, value: f64) {
        self.values.push(value);
    }

    /// All values in the order of their arrival. `expect_comma` is for a file of a kind that is
    /// usually saved with decimal commas.
    pub(crate) fn finish(mut self, expect_comma: bool) -> (Vec<f64>, Option<Doubt>) {
        let [point_shown, comma_shown] = self.shown;
        let [points, commas] = self.open;
        let mut doubt = None;
        if let Some(points) = &points {
            if comma_shown && !point_shown {
                points.take_as_thousands(&mut self.values);
                let text = &points.first_text;
                let value = self.values[points.positions[0]];
                let message = format!("{text} is read as {value}, as the file has decimal commas");
                doubt = Some(Doubt { line: points.first_line, message, guessed: false });
            } else if expect_comma && !point_shown {
                doubt = Some(points.guess(&self.values, false));
            }
        }
        if let Some(commas) = &commas {
            let thousands = !comma_shown && (point_shown || points.is_some());
            if thousands {
                commas.take_as_thousands(&mut self.values);
            }
            let usual = expect_comma && !point_shown && points.is_none();
            // A file that shows both marks as decimal, or neither, settles nothing.
            if point_shown == comma_shown && !usual {
                doubt = Some(commas.guess(&self.values, thousands));
            }
        }
        (self.values, doubt)
    }
}

pub(crate) fn not_a_number(text: &str) -> BadNumber {
    match text.parse::<f64>() {
        _ if text.is_empty() => BadNumber::Empty,
        Ok(value) if value.is_finite() => BadNumber::TooLarge(text.into()),
        _ => BadNumber::Text(text.into()),
    }
}

/// The value of a number on its own, with a lone mark taken as decimal.
pub(crate) fn number(text: &str) -> Option<f64> {
    parse(text).map(|(value, _)| value)
}

/// The value, and the decimal mark that the spelling points to.
fn parse(text: &str) -> Option<(f64, Option<Mark>)> {
    let (value, mark) = match text.parse::<f64>() {
        Ok(value) => (value, text.contains('.').then_some(Mark::Point)),
        Err(_) => parse_local(text)?,
    };
    // Adding 0 turns -0 into 0.
    (value.abs() <= MAX_AMOUNT).then_some((value + 0.0, mark))
}

fn parse_local(text: &str) -> Option<(f64, Option<Mark>)> {
    let sign = if text.starts_with(['-', '−']) { "-" } else { "" };
    let unsigned = text.strip_prefix(['-', '−', '+']).unwrap_or(text);
    let last_mark = unsigned.matches(['.', ',']).next_back();
    let is_decimal = last_mark.is_some_and(|mark| unsigned.matches(mark).count() == 1);
    let (whole, fraction) = match last_mark {
        Some(mark) if is_decimal => unsigned.split_once(mark)?,
        _ => (unsigned, ""),
    };
    let separator = whole.chars().find(|c| !c.is_ascii_digit());
    let groups: Vec<&str> = whole.split(|c| Some(c) == separator).collect();
    let grouped = separator.is_none_or(|c| c.is_whitespace() || ".,'’".contains(c))
        && (groups.len() == 1 || (1..=3).contains(&groups[0].len()))
        && groups[1..].iter().all(|group| group.len() == 3);
    if !grouped {
        return None;
    }
    let value = format!("{sign}{}.{fraction}", groups.concat()).parse().ok()?;
    let mark =
        last_mark.map(|mark| if (mark == ",") == is_decimal { Mark::Comma } else { Mark::Point });
    Some((value, mark))
}

fn could_be_thousands(text: &str) -> bool {
    let unsigned = text.trim_start_matches(['-', '−', '+']);
    let Some((whole, rest)) = unsigned.split_once(['.', ',']) else { return false };
    let leads = (1..=3).contains(&whole.len()) && !whole.starts_with('0');
    leads && rest.len() == 3 && is_digits(whole) && is_digits(rest)
}

/// Whether `text` is one or more digits and nothing else.
pub(crate) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
