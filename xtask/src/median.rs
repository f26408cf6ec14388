use prio_study::stats::Summary;

/// The median of measurements, of which there must be one.
pub fn median(values: &[f64]) -> f64 {
    Summary::of(values).expect("something was measured").median
}
