use crate::project::Project;

#[test]
fn a_slip_in_the_config_is_refused_with_its_line() {
    let project = Project::measured();
    let cases = [
        ("ignore = []\nalways = []\n", "line 2: unknown field `always`"),
        ("[severity]\n'a' = 1\n'b' = -3\n", "line 3: expected a number of 0 or more"),
        ("[severity]\n'a' = nan\n", "line 2: expected a number of 0 or more"),
        ("\n\n[prices]\nfalt = 2\n", "line 4: unknown variant `falt`"),
        ("ignore = [\n'a',\n'b[',\n]\n", "line 3: `b[` is no pattern"),
        ("ignore = 'docs'\n", "line 1: invalid type"),
    ];
    for (text, expected) in cases {
        let said = project.write("prio.toml", text).prio(&["order"]).refused();
        assert!(said.contains(&format!("prio.toml, {expected}")), "{said}");
    }
}

#[test]
fn a_severe_test_comes_first() {
    let project = Project::measured();
    project.write("prio.toml", "\u{feff}[severity]\r\n'*second*' = 100\r\n");
    assert_eq!(project.order(&[])[0], "test_second_rate");
}

#[test]
fn critical_code_is_covered_first() {
    let project = Project::committed();
    project.write(
        "out/lcov.info",
        "TN:a\nSF:ui/a.c\nDA:1,1\nend_of_record\nTN:b\nSF:pay/b.c\nDA:1,1\nend_of_record\n",
    );
    project.record(&["out/lcov.info"]);
    assert_eq!(project.order(&["--technique", "fn-addtl"]), ["a", "b"]);
    project.write("prio.toml", "[criticality]\n'pay/' = 5\n");
    assert_eq!(project.order(&["--technique", "fn-addtl"]), ["b", "a"]);
}

#[test]
fn a_test_that_always_runs_outlasts_a_selection_and_a_budget() {
    let project = Project::measured();
    project.write("prio.toml", "always-run = ['*answer']");
    assert_eq!(project.select(&[]).0, ["test_answer"]);
    assert_eq!(project.order(&["--budget", "0s"]), ["test_answer"]);
}

#[test]
fn paths_can_be_ignored_or_run_everything() {
    let project = Project::measured();
    project.edit("README.md", "Shop", "Store").edit("shop/cart.py", "upper", "lower");
    project.write("prio.toml", "ignore = ['*.md']");
    assert_eq!(project.select(&[]).0, ["test_label"]);
    project.write("prio.toml", "ignore = ['*.md', 'shop']\nrun-everything = ['shop/*.py']");
    assert!(project.selects_everything().contains("prio.toml"));
}

#[test]
fn the_default_branch_can_be_named() {
    let project = Project::measured();
    project.git(&["branch", "--move", "develop"]);
    project.git(&["checkout", "-b", "work"]);
    project.edit("shop/cart.py", "upper", "lower").commit();
    assert!(project.prio(&["order"]).stderr.contains("default-branch"));
    project.write("prio.toml", "default-branch = 'develop'");
    assert_eq!(project.prio(&["order"]).stderr, "");
    assert_eq!(project.order(&[])[0], "test_label");
}
