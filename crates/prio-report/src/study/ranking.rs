//! Values by their size.

/// Each item with its value, highest first. Ties keep their order.
pub(crate) fn ranked<T>(
    items: impl IntoIterator<Item = T>,
    value: impl Fn(&T) -> f64,
) -> Vec<(T, f64)> {
    let mut ranked = Vec::new();
    for item in items {
        let value = value(&item);
        ranked.push((item, value));
    }
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    ranked
}

pub(crate) fn greatest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().reduce(f64::max).unwrap_or(0.0)
}
