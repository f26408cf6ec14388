//! Weights and costs as whole numbers, so that sums never drift and equal ratios tie exactly.

/// Below 2^53, where every whole number is an exact `f64`.
const LARGEST_TOTAL: f64 = 1e15;

/// `amounts` times the largest power of ten that keeps their sum exact. A power of ten, because
/// people write decimals: 0.1 + 0.2 then equals 0.3. Nothing positive becomes 0.
pub(crate) fn whole_numbers(amounts: &[f64]) -> Vec<u64> {
    let total: f64 = amounts.iter().sum();
    let scale = 10f64.powi((LARGEST_TOTAL / total).log10().floor().min(300.0) as i32);
    amounts.iter().map(|&amount| whole_number(amount, scale)).collect()
}

fn whole_number(amount: f64, scale: f64) -> u64 {
    let least = u64::from(amount > 0.0);
    ((amount * scale).round() as u64).max(least)
}

/// Gain per cost. A free test that gains anything beats all others.
#[inline]
pub(crate) fn ratio(gain: u64, cost: u64) -> f64 {
    if gain == 0 { 0.0 } else { gain as f64 / cost as f64 }
}
