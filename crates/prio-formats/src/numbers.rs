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
                let first =
                    || Open { first_line: line, first_text: quoted(text), positions: Vec::new() };
                self.open[mark as usize]
                    .get_or_insert_with(first)
                    .positions
                    .push(self.values.len());
            }
            Some(mark) => self.shown[mark as usize] = true,
            None => {}
        }
        self.values.push(value);
        Some(value)
    }

    /// Adds a number that is not negative, or else says what `text` is.
    pub(crate) fn read_amount(&mut self, text: &str, line: u64) -> Result<(), String> {
        match parse(text) {
            Some((value, _)) if value < 0.0 => Err(format!("is {text}, and cannot be negative")),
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
        let only_commas = comma_shown && !point_shown;
        let mut doubt = None;
        let mut settle = |open: &Open, thousands: bool, guessed: bool, tell: bool| {
            for &position in open.positions.iter().filter(|_| thousands) {
                self.values[position] = (self.values[position] * 1000.0).round();
            }
            let (text, value) = (&open.first_text, self.values[open.positions[0]]);
            let message = match (guessed, thousands) {
                (false, _) => format!("{text} is read as {value}, as the file has decimal commas"),
                (true, true) => format!("{text} could be {value} or {}", value / 1000.0),
                (true, false) => format!("{text} could be {value} or {}", (value * 1000.0).round()),
            };
            if guessed || tell {
                doubt = Some(Doubt { line: open.first_line, message, guessed });
            }
        };
        if let Some(points) = &points {
            settle(points, only_commas, expect_comma && !point_shown && !comma_shown, only_commas);
        }
        if let Some(commas) = &commas {
            let thousands = !comma_shown && (point_shown || points.is_some());
            let usual = expect_comma && !point_shown && points.is_none();
            settle(commas, thousands, point_shown == comma_shown && !usual, false);
        }
        (self.values, doubt)
    }
}

pub(crate) fn not_a_number(text: &str) -> String {
    match text.parse::<f64>() {
        _ if text.is_empty() => "is empty".into(),
        Ok(value) if value.is_finite() => format!("is {}, which is too large", quoted(text)),
        _ => format!("is {}, which is not a number", quoted(text)),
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
    let value = format!("{sign}{}.{fraction}", groups.concat()).parse().ok().filter(|_| grouped)?;
    let mark =
        last_mark.map(|mark| if (mark == ",") == is_decimal { Mark::Comma } else { Mark::Point });
    Some((value, mark))
}

fn could_be_thousands(text: &str) -> bool {
    let digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    text.trim_start_matches(['-', '−', '+']).split_once(['.', ',']).is_some_and(|(whole, rest)| {
        let leads = (1..=3).contains(&whole.len()) && !whole.starts_with('0');
        leads && rest.len() == 3 && digits(whole) && digits(rest)
    })
}
