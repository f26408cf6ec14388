use std::fmt;
use std::str::FromStr;

use super::error::InvalidLimit;

/// A part of a whole, written as a percentage such as `95%`.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub struct Share {
    percent: f64,
}

const EXPECTED: InvalidLimit = InvalidLimit("a share is a percentage from 0% to 100%, such as 95%");

impl Share {
    /// Refuses anything outside 0 to 100.
    pub fn from_percent(percent: f64) -> Result<Self, InvalidLimit> {
        (0.0..=100.0).contains(&percent).then(|| Self { percent: percent.abs() }).ok_or(EXPECTED)
    }

    /// The share from 0 to 1.
    pub fn fraction(self) -> f64 {
        self.percent / 100.0
    }
}

impl FromStr for Share {
    type Err = InvalidLimit;

    fn from_str(text: &str) -> Result<Self, InvalidLimit> {
        let number = text.trim().strip_suffix('%').ok_or(EXPECTED)?;
        Self::from_percent(number.trim_end().parse().or(Err(EXPECTED))?)
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}%", self.percent)
    }
}
