//! How pytest's JUnit reports name a test.

/// `classname::name` as `--junitxml` spells a node id. The way back is ambiguous.
pub(super) fn name_of(node_id: &str) -> String {
    let (address, parameters) = node_id.split_at(node_id.find('[').unwrap_or(node_id.len()));
    let (file, names) = address.split_once("::").unwrap_or((address, ""));
    let mut id = file.strip_suffix(".py").unwrap_or(file).replace('/', ".");
    if let Some((classes, name)) = names.rsplit_once("::") {
        id.extend([".", &classes.replace("::", "."), "::", name]);
    } else if !names.is_empty() {
        id.extend(["::", names]);
    }
    id + parameters
}

#[cfg(test)]
mod tests {
    #[test]
    fn classes_join_the_module_and_parameters_stay_whole() {
        assert_eq!(
            super::name_of("tests/test_a.py::Outer::Inner::test_x[a/b.py::c]"),
            "tests.test_a.Outer.Inner::test_x[a/b.py::c]"
        );
    }
}
