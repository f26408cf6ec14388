use prio_core::Ids;

/// The ids from `prefix` with 1 to `prefix` with `count`.
pub(super) fn numbered(prefix: &str, count: usize) -> Ids {
    (1..=count).map(|number| format!("{prefix}{number}")).collect()
}
