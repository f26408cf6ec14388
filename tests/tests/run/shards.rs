//! Shards partition the suite, or the join refuses.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::any_command::shell;
use crate::project::{Project, sorted};
use crate::suites::{python, python_module};

/// Files of plain tests, tests that a marker ties, and tests whose ids are new in every process.
/// Each process shuffles them anew. It gives the names that they log.
fn write_restless_suite(project: &Project, random: &mut ChaCha8Rng) -> Vec<String> {
    let shuffle =
        "import random\ndef pytest_collection_modifyitems(items): random.shuffle(items)\n";
    project.write("conftest.py", shuffle);
    let mut names = Vec::new();
    for file in 0..random.random_range(2..5) {
        let mut text = String::from("import uuid, pytest\nfrom probe import step\n");
        for test in 0..random.random_range(1..5) {
            let cases = Vec::from_iter(
                (0..random.random_range(1..5)).map(|it| format!("{file}.{test}.{it}")),
            );
            let (marker, ids) = match random.random_range(0..3) {
                0 => {
                    (format!("@pytest.mark.xdist_group('{}')\n", random.random_range(0..2)), "None")
                }
                1 => (String::new(), "lambda _: uuid.uuid4().hex"),
                _ => (String::new(), "None"),
            };
            text += &format!(
                "{marker}@pytest.mark.parametrize('name', {cases:?}, ids={ids})\n\
                 def test_{test}(name): step(name)\n"
            );
            names.extend(cases);
        }
        project.write(&format!("test_{file}.py"), text);
    }
    sorted(names)
}

#[test]
#[ignore = "needs pytest"]
fn shards_partition_any_suite_under_shuffled_listings_changing_ids_units_and_ties() {
    for seed in 0..4 {
        let project = python();
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let names = write_restless_suite(&project, random);
        project.commit();
        if seed % 2 == 1 {
            project.run(&[]).exits(0);
        }
        let unit = if seed < 3 { "--unit=test" } else { "--unit=file" };
        assert_eq!(sorted(project.shards(random.random_range(2..4), &[unit], &[]).concat()), names);
        let joined = project.prio(&["record", ".prio/reports", "--json"]).json();
        assert_eq!(joined["passed"], names.len(), "seed {seed}");
    }
}

#[test]
#[ignore = "needs pytest"]
fn ids_that_cannot_be_matched_make_the_join_refuse() {
    let project = python();
    project.write(
        "test_it.py",
        "import random, pytest\n\
         @pytest.mark.parametrize('word', [''.join(random.choices('ghijklmn', k=20)) for _ in 'ab'])\n\
         def test_it(word): pass\n",
    );
    project.shards(2, &[], &[]);
    assert!(project.prio(&["record", ".prio/reports"]).refused().contains("different plans"));
}

#[test]
fn shards_that_each_ran_everything_are_refused() {
    let project = shell("echo '<testsuite><testcase name=\"t\"/></testsuite>' > $LOG.xml");
    project.shards(2, &["--junit", &project.scratch_file("log.xml")], &[]);
    assert!(project.prio(&["record", ".prio/reports"]).refused().contains("have both run `t`"));
}

#[test]
#[ignore = "needs pytest"]
fn a_slow_set_up_is_paid_in_one_shard() {
    let project = python();
    for file in ["x", "y"] {
        let fixture = format!(
            "@pytest.fixture(scope='module', autouse=True)\ndef slow(): step('set-up {file}', 0.5)\n"
        );
        project.write(
            &format!("test_{file}.py"),
            python_module(&[("a", 0), ("b", 0), ("c", 0)]) + &fixture,
        );
    }
    project.commit();
    project.run(&[]).exits(0);
    let sizes = Vec::from_iter(project.shards(2, &[], &[]).iter().map(Vec::len));
    assert_eq!(sizes, [1 + 3, 1 + 3]);
}

#[test]
#[ignore = "needs pytest"]
fn a_slow_test_that_is_now_skipped_gets_no_shard_to_itself() {
    let project = python();
    let module = python_module(&[("a", 100), ("b", 100), ("c", 100), ("d", 100)]);
    project.write("test_it.py", module + "@pytest.mark.skip\ndef test_slow(): pass\n");
    project.commit();
    project.record_cases("<testcase classname='test_it' name='test_slow' time='60'/>");
    project.run(&[]).exits(0);
    assert!(project.shards(2, &[], &[]).iter().all(|ran| !ran.is_empty()));
}
