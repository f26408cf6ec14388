//! Names as nextest's filtersets. Whatever a name holds, it stays text.

/// A regex of many more names passes the size that nextest compiles.
const NAMES_IN_A_REGEX: usize = 400;

/// A test as nextest's filters name it.
#[derive(Debug, Clone, Copy)]
pub(super) struct TestName<'a> {
    pub(super) binary: &'a str,
    pub(super) name: &'a str,
}

/// Filtersets that together match just `tests`. There is at least one, as none would match all.
pub(super) fn matching(tests: &[TestName]) -> Vec<String> {
    if tests.is_empty() {
        return vec!["none()".into()];
    }
    let mut tests = tests.to_vec();
    tests.sort_by_key(|test| test.binary);
    let mut filters = Vec::new();
    for of_binary in tests.chunk_by(|a, b| a.binary == b.binary) {
        let binary = literal(of_binary[0].binary);
        for chunk in of_binary.chunks(NAMES_IN_A_REGEX) {
            let names: Vec<String> = chunk.iter().map(|test| literal(test.name)).collect();
            filters.push(format!("binary_id(/^{binary}$/) & test(/^(?:{})$/)", names.join("|")));
        }
    }
    filters
}

/// A regex for exactly `text`, with no character that a filterset reads.
fn literal(text: &str) -> String {
    let mut regex = String::new();
    for character in text.chars() {
        if character.is_ascii_alphanumeric() || matches!(character, '_' | ':') {
            regex.push(character);
        } else {
            regex += &format!("\\x{{{:x}}}", u32::from(character));
        }
    }
    regex
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_binary_has_one_filter_in_which_a_name_is_only_text() {
        let tests = [("b", "x"), ("a-1", "m::y/z"), ("b", "w")];
        let filters = matching(&tests.map(|(binary, name)| TestName { binary, name }));
        let expected = [
            r"binary_id(/^a\x{2d}1$/) & test(/^(?:m::y\x{2f}z)$/)",
            r"binary_id(/^b$/) & test(/^(?:x|w)$/)",
        ];
        assert_eq!(filters, expected);
        assert_eq!(matching(&[]), ["none()"]);
    }
}
