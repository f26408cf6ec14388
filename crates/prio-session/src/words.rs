//! Lists of tests that fit on a line.

const NAMES_IN_A_LINE: usize = 5;

/// The first few of `tests`.
pub fn some_names(tests: &[String]) -> String {
    let mut names = Vec::new();
    for test in tests.iter().take(NAMES_IN_A_LINE) {
        names.push(format!("`{test}`"));
    }
    if tests.len() > NAMES_IN_A_LINE {
        names.push("...".into());
    }
    names.join(", ")
}

/// The first of `tests`, and how many more there are.
pub fn first_and_more(tests: &[String]) -> String {
    match tests {
        [] => "no test".into(),
        [only] => format!("`{only}`"),
        [first, rest @ ..] => format!("`{first}` and {} more", rest.len()),
    }
}
