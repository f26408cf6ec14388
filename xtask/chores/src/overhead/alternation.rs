//! Timing two commands on a machine whose speed drifts.

use anyhow::Result;

/// Runs without prio and with it in turn, starting and ending without.
pub(super) struct Alternation<T> {
    pub(super) plain: Vec<T>,
    pub(super) with_prio: Vec<T>,
}

impl<T> Alternation<T> {
    pub(super) fn of(pairs: u16, mut measure: impl FnMut(bool) -> Result<T>) -> Result<Self> {
        let mut runs = Self { plain: vec![measure(false)?], with_prio: Vec::new() };
        for _ in 0..pairs {
            runs.with_prio.push(measure(true)?);
            runs.plain.push(measure(false)?);
        }
        Ok(runs)
    }

    /// `compare` of each run with prio and the mean of its two neighbours, which cancels drift.
    pub(super) fn paired(
        &self,
        value: impl Fn(&T) -> f64,
        compare: fn(f64, f64) -> f64,
    ) -> Vec<f64> {
        let around = self.plain.windows(2).map(|two| (value(&two[0]) + value(&two[1])) / 2.0);
        self.with_prio.iter().zip(around).map(|(run, plain)| compare(value(run), plain)).collect()
    }

    /// The same of each plain run and the one before it, which shows the noise.
    pub(super) fn control(
        &self,
        value: impl Fn(&T) -> f64,
        compare: fn(f64, f64) -> f64,
    ) -> Vec<f64> {
        self.plain.windows(2).map(|two| compare(value(&two[1]), value(&two[0]))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::Alternation;

    #[test]
    fn steady_drift_shows_in_the_control_and_not_in_the_pairs() {
        let mut clock = 0.0;
        let runs = Alternation::of(2, |with_prio| {
            clock += 1.0;
            Ok(clock + if with_prio { 0.25 } else { 0.0 })
        })
        .unwrap();
        assert_eq!(runs.paired(|&it| it, |a, b| a - b), [0.25, 0.25]);
        assert_eq!(runs.control(|&it| it, |a, b| a - b), [2.0, 2.0]);
    }
}
