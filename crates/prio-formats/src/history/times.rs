//! The column `time` of a history, where a spreadsheet may have left numbers in place of dates.

use std::ops::Range;

use super::error::HistoryError;
use crate::error::{Warnings, quoted};
use crate::parse_time;
use crate::time::{TIMES_OF_RUNS, format_time};

/// A spreadsheet's numbers for the days from 1990 to 2099.
const DAY_NUMBERS: Range<f64> = 32_874.0..73_051.0;
/// Its number for 1 January 1970.
const UNIX_EPOCH_DAY: f64 = 25_569.0;
const SECONDS_IN_A_DAY: f64 = 86_400.0;

#[derive(Default)]
pub(super) struct Times {
    /// The time that was read last, which the next row mostly repeats.
    last: (String, Option<i64>),
}

impl Times {
    pub(super) fn read(
        &mut self,
        text: &str,
        line: u64,
        warnings: &mut Warnings,
    ) -> Result<Option<i64>, HistoryError> {
        if text != self.last.0 {
            self.last = (text.into(), parse(text, line, warnings)?);
        }
        Ok(self.last.1)
    }
}

fn parse(text: &str, line: u64, warnings: &mut Warnings) -> Result<Option<i64>, HistoryError> {
    if text.is_empty() {
        return Ok(None);
    }
    let shown = quoted(text);
    let number = text.replacen(',', ".", 1).parse::<f64>().ok();
    if let Some(day) = number.filter(|it| DAY_NUMBERS.contains(it)) {
        let time = ((day - UNIX_EPOCH_DAY) * SECONDS_IN_A_DAY).round() as i64 * 1000;
        let date = format_time(time);
        let message = format_args!("the time {shown} is taken for a spreadsheet's day, {date}");
        warnings.add("day number", Some(line), message);
        return Ok(Some(time));
    }
    let Some(time) = parse_time(text) else {
        return Err(HistoryError::Time(text.into()));
    };
    if time <= 0 || time >= TIMES_OF_RUNS.end {
        let message = format_args!("the time {shown} is no time of a run, and is ignored");
        warnings.add("placeholder", Some(line), message);
        return Ok(None);
    }
    if time < TIMES_OF_RUNS.start {
        let date = format_time(time);
        let message = format_args!("the time {shown} is taken for {date}, which is long ago");
        warnings.add("long ago", Some(line), message);
    } else if number.is_some() && text.contains(['e', 'E']) {
        let message = format_args!("the time {shown} may have been rounded by a spreadsheet");
        warnings.add("rounded", Some(line), message);
    }
    Ok(Some(time))
}
