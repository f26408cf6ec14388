//! The line that Surefire prints for each class.

use crate::trial::seen::Seen;

pub fn read(stdout: &str) -> Seen {
    let mut seen = Seen::default();
    for line in stdout.lines() {
        let Some((counts, rest)) = line.split_once(", Time elapsed: ") else { continue };
        let Some((time, name)) = rest.split_once("- in ") else { continue };
        let class = name.split('$').next().unwrap_or(name).to_string();
        let seconds = time.split(' ').next().and_then(|it| it.parse().ok()).unwrap_or(0.0);
        if !counts.contains("Failures: 0, Errors: 0") {
            seen.failed.insert(class.clone());
        }
        match seen.ran.iter_mut().find(|(known, _)| *known == class) {
            Some((_, total)) => *total += seconds,
            None => seen.ran.push((class, seconds)),
        }
    }
    seen
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_nested_class_counts_for_its_outer_one() {
        let seen = read(
            "[INFO] Tests run: 2, Failures: 0, Errors: 0, Skipped: 0, Time elapsed: 0.5 s -- in a.B
             [ERROR] Tests run: 1, Failures: 0, Errors: 1, Skipped: 0, Time elapsed: 1 s <<< FAILURE! - in a.B$C
             [ERROR] Tests run: 3, Failures: 0, Errors: 1, Skipped: 0",
        );
        assert_eq!(seen.ran, [("a.B".into(), 1.5)]);
        assert_eq!(Vec::from_iter(seen.failed), ["a.B"]);
    }
}
