//! How Go reads a flag.

use std::fmt;

/// The flags that take no value.
const SWITCHES: &str = "a asan benchmem buildvcs c cover failfast fullpath json linkshared \
    modcacherw msan n race short trimpath v work x artifacts h help";
/// All others of Go's own.
const WITH_VALUE: &str = "C asmflags bench benchtime blockprofile blockprofilerate buildmode compiler \
    count covermode coverpkg coverprofile cpu cpuprofile exec fuzz fuzzminimizetime fuzztime \
    gccgoflags gcflags installsuffix ldflags list memprofile memprofilerate mod modfile mutexprofile \
    mutexprofilefraction o outputdir overlay p parallel pgo pkgdir run shuffle skip tags timeout \
    toolexec trace vet";

pub(super) struct Flag {
    /// Without its dashes, and without the `test.` that may follow those.
    pub(super) name: String,
    /// `None` for a bare switch.
    pub(super) value: Option<String>,
}

impl Flag {
    pub(super) fn parse(word: &str) -> Self {
        let flag = word.trim_start_matches('-');
        let flag = flag.strip_prefix("test.").unwrap_or(flag);
        match flag.split_once('=') {
            Some((name, value)) => Self { name: name.into(), value: Some(value.into()) },
            None => Self { name: flag.into(), value: None },
        }
    }

    pub(super) fn is_among(&self, names: &[&str]) -> bool {
        names.contains(&self.name.as_str())
    }

    pub(super) fn is_switch(&self) -> bool {
        SWITCHES.split_whitespace().any(|name| name == self.name)
    }

    pub(super) fn takes_value(&self) -> bool {
        WITH_VALUE.split_whitespace().any(|name| name == self.name)
    }

    /// Its value, unless that is empty or turns it off. A bare switch has `true`.
    pub(super) fn value_in_effect(&self) -> Option<&str> {
        let value = self.value.as_deref().unwrap_or("true");
        let is_false = matches!(value.to_lowercase().as_str(), "0" | "f" | "false");
        if value.is_empty() || (self.is_switch() && is_false) {
            return None;
        }
        Some(value)
    }
}

impl fmt::Display for Flag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.value {
            Some(value) => write!(f, "-{}={value}", self.name),
            None => write!(f, "-{}", self.name),
        }
    }
}

/// Splits at spaces as Go does: quotes count only around a whole field, and nothing is escaped.
pub(super) fn fields(text: &str) -> Vec<&str> {
    let mut fields = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let split = match first {
            '\'' | '"' => rest[1..].split_once(first),
            _ => rest.split_once(char::is_whitespace),
        };
        let (field, after) = split.unwrap_or((rest, ""));
        fields.push(field);
        rest = after.trim_start();
    }
    fields
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_count_only_around_a_whole_field() {
        assert_eq!(fields(r#" a  'b c' "d'" e='f g'"#), ["a", "b c", "d'", "e='f", "g'"]);
    }

    #[test]
    fn only_a_switch_is_turned_off_by_a_false_value() {
        for (word, expected) in [
            ("-v", Some("true")),
            ("--test.v=False", None),
            ("-race=0", None),
            ("-count=0", Some("0")),
            ("-run=", None),
        ] {
            assert_eq!(Flag::parse(word).value_in_effect(), expected, "{word}");
        }
    }
}
