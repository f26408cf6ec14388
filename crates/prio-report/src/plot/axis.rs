use super::canvas::shorten;
use crate::words::number;

/// A range of values with its label and ticks.
#[derive(Clone)]
pub(crate) struct Axis {
    pub(super) label: String,
    pub(super) range: (f64, f64),
    pub(super) ticks: Vec<(f64, String)>,
    pub(super) has_grid: bool,
}

impl Axis {
    /// From one round number to another, around all of `values`.
    pub(crate) fn around(label: &str, values: impl IntoIterator<Item = f64>) -> Self {
        let mut low = f64::MAX;
        let mut high = f64::MIN;
        for value in values {
            low = low.min(value);
            high = high.max(value);
        }
        // An axis needs a length, also with no values or only equal ones.
        if low > high {
            low = 0.0;
            high = 1.0;
        } else if high - low <= 1e-6 * high.abs() {
            low = low.floor();
            high = high.floor() + 1.0;
        }
        let step = round_step(high - low);
        Self::stepped(
            label,
            ((low / step + 1e-9).floor() * step, (high / step - 1e-9).ceil() * step),
            step,
        )
    }

    /// From 0 to exactly `end`.
    pub(crate) fn up_to(label: &str, end: f64) -> Self {
        Self::stepped(label, (0.0, end), round_step(end))
    }

    /// A place for each name, at 0, 1, 2 and so on. Of very many, only some are labelled.
    pub(crate) fn names(label: &str, names: &[impl AsRef<str>]) -> Self {
        let ticks = names.iter().enumerate().step_by(names.len().div_ceil(16).max(1));
        Self {
            label: label.into(),
            range: (-0.5, names.len() as f64 - 0.5),
            ticks: ticks.map(|(at, name)| (at as f64, shorten(name.as_ref(), 22))).collect(),
            has_grid: false,
        }
    }

    /// A row for each name, from the top down. All are labelled.
    pub(crate) fn rows(names: &[impl AsRef<str>]) -> Self {
        let ticks = (0..).map(f64::from).zip(names);
        Self {
            label: String::new(),
            range: (names.len() as f64 - 0.5, -0.5),
            ticks: ticks.map(|(at, name)| (at, shorten(name.as_ref(), 28))).collect(),
            has_grid: false,
        }
    }

    pub(crate) fn range(&self) -> (f64, f64) {
        self.range
    }

    /// How far along the axis `value` lies, from 0 to 1. A value beyond an end lies at that end.
    pub(super) fn share(&self, value: f64) -> f64 {
        ((value - self.range.0) / (self.range.1 - self.range.0)).clamp(0.0, 1.0)
    }

    fn stepped(label: &str, range: (f64, f64), step: f64) -> Self {
        let steps = (range.0 / step).round() as i64..=(range.1 / step + 1e-9).floor() as i64;
        let decimals = (-step.log10() - 1e-9).ceil().max(0.0) as usize;
        let ticks = steps.map(|at| at as f64 * step).map(|value| (value, number(value, decimals)));
        Self { label: label.into(), range, ticks: ticks.collect(), has_grid: true }
    }
}

/// 1, 2 or 5 times a power of ten, that cuts `span` into at most six.
fn round_step(span: f64) -> f64 {
    let power = 10_f64.powf((span / 6.0).log10().floor());
    [1.0, 2.0, 5.0].into_iter().find(|it| it * power * 6.0 >= span).unwrap_or(10.0) * power
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ticks(values: &[f64]) -> String {
        let ticks = Axis::around("", values.iter().copied()).ticks;
        ticks.into_iter().map(|tick| tick.1).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_and_enclose_the_values() {
        assert_eq!(ticks(&[0.0, 100.0]), "0 20 40 60 80 100");
        assert_eq!(ticks(&[99.31, 99.58]), "99.30 99.35 99.40 99.45 99.50 99.55 99.60");
        assert_eq!(ticks(&[-18_000.0, 900.0]), "−20,000 −15,000 −10,000 −5,000 0 5,000");
    }

    #[test]
    fn an_axis_has_a_length_even_if_its_values_have_none() {
        assert_eq!(ticks(&[]), ticks(&[0.0, 1.0]));
        assert_eq!(ticks(&[50.0, 50.0]), ticks(&[50.0, 51.0]));
    }
}
