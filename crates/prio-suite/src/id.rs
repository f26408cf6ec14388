//! What a test is called.

/// A test's name, from the runner's listing to the store. It is unique within its scope.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct TestId {
    /// What the runner calls it, and accepts to select it.
    pub text: String,
    /// `classname::name` as the runner's own JUnit report spells it.
    pub junit: Option<String>,
    /// The file that defines it: from the repository's root, or absolute if it lies outside.
    pub file: Option<String>,
}

impl TestId {
    /// A test of which only the name is known.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

/// `id` as a module path, in which `a/b.py::C::d[1]`, `a.b.C::d[1]` and `a.b.C.d[1]` are alike. It
/// matches ids where no runner has listed the tests.
pub fn dotted(id: &str) -> String {
    let (name, parameters) = split_parameters(id);
    name.replace(".py::", ".").replace("::", ".").replace('/', ".") + parameters
}

/// `a[1]` as `a` and `[1]`.
pub(crate) fn split_parameters(id: &str) -> (&str, &str) {
    id.split_at(id.find('[').unwrap_or(id.len()))
}

/// Parameters that hold the time, an address or a UUID are new in every process. This is `id`
/// without their digits, if it seems to have any.
pub(crate) fn without_changing_digits(id: &str) -> Option<String> {
    let (name, parameters) = split_parameters(id);
    if !has_time(parameters) && !has_long_number(parameters) {
        return None;
    }
    Some(name.to_string() + &parameters.replace(|c: char| c.is_ascii_hexdigit(), ""))
}

fn has_time(text: &str) -> bool {
    text.as_bytes().windows(3).any(|bytes| matches!(bytes, [b'0'..=b'9', b':', b'0'..=b'9']))
}

fn has_long_number(text: &str) -> bool {
    text.as_bytes().windows(6).any(|bytes| bytes.iter().all(u8::is_ascii_hexdigit))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_parameters_with_a_time_or_a_long_number_lose_their_digits() {
        for (id, expected) in [
            ("t1[12:30]", Some("t1[:]")),
            ("t1[x-7f3a90]", Some("t1[x-]")),
            ("t1[12345]", None),
            ("test_20240101", None),
        ] {
            assert_eq!(without_changing_digits(id).as_deref(), expected, "{id}");
        }
    }
}
