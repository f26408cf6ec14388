//! What holds for every kind of bucket, tried on a folder.

use std::fs;

use prio_tests::{Finished, binary, files_below};

use super::{Team, one_test, runs_of, shop};

const PAY: &str = "def pay():\n    return 1";

#[test]
#[ignore = "needs pytest"]
fn a_branchs_traces_vouch_on_that_branch_alone_and_a_laptop_only_reads() {
    let team = Team::of(shop());
    let project = &team.project;
    assert_eq!(team.job("1", &["--shadow"]).exits(0).says("/default").ran.len(), 4);
    project.git(&["checkout", "--quiet", "-b", "feature"]);
    project.edit("shop.py", PAY, "def pay():\n    return 2");
    project.commit();
    let first_push = team.job("2", &["--select"]).exits(0).says("/branches");
    assert_eq!(first_push.sorted(), ["pay_1", "pay_2"]);
    assert_eq!(team.job("3", &["--select"]).exits(0).ran, [""; 0]);

    // This store now has the branch's traces.
    let before = files_below(team.remote.path());
    project.git(&["checkout", "--quiet", "main"]);
    project.git(&["merge", "--quiet", "feature"]);
    let laptop = project.finish(&mut team.line(&["--select"])).exits(0).says("history.db");
    assert_eq!(laptop.sorted(), ["pay_1", "pay_2"]);
    assert_eq!(files_below(team.remote.path()), before);

    let mut fork = team.line(&[]);
    project
        .finish(fork.env("CI", "true").env("GITHUB_HEAD_REF", "main"))
        .exits(0)
        .says("/branches");
}

fn run_named(team: &Team, name: &str) -> Finished {
    let mut job = team.line(&["--junit", &format!("{name}.xml")]);
    Finished::of(job.env("CI", "true").env("NAME", name))
}

#[test]
fn a_new_checkout_gets_every_run_from_a_snapshot_and_a_few_objects() {
    let team = Team::of(one_test());
    let mut local = team.project.line(Some(&["--junit", "t00.xml"]), &[]);
    Finished::of(local.env("NAME", "t00")).ok();
    for number in 1..=45 {
        run_named(&team, &format!("t{number:02}")).ok();
        team.forget();
    }
    assert_eq!(team.objects("snapshot").len(), 4);
    let mut tests = team.project.command(binary());
    tests.args(["tests", "--all", "--json"]).env("PRIO_REMOTE", team.remote.path());
    let listed = Finished::of(tests.env("PRIO_LOG", "debug"));
    assert!((2..=11).contains(&listed.stderr.matches("getting").count()), "{}", listed.stderr);
    // The first run was made before there was a bucket.
    let expected = Vec::from_iter((0..=45).map(|number| (format!("t{number:02}"), 1)));
    assert_eq!(runs_of(&listed.json()), expected);
}

#[test]
fn a_damaged_object_is_named_and_the_others_count() {
    let team = Team::of(one_test());
    for name in ["a", "b", "c"] {
        run_named(&team, name).ok();
    }
    // The newest sorts first.
    let damaged =
        [&team.objects("run")[0], &team.objects("snapshot")[0], &team.objects("account")[0]];
    for path in damaged {
        let bytes = fs::read(path).unwrap();
        fs::write(path, &bytes[..bytes.len() - 9]).unwrap();
    }
    let tests = team.prio(&["tests", "--json"]);
    let report = team.prio(&["report", "--json"]);
    for (path, said) in damaged.iter().zip([&tests.stderr, &tests.stderr, &report.stderr]) {
        assert!(said.contains(&format!("{} is damaged", path.display())), "{said}");
    }
    assert_eq!(runs_of(&tests.json()), [("a".into(), 1), ("b".into(), 1)]);
    let report = report.json();
    assert!(report["jobs"] == 2 && report["is_incomplete"] == true, "{report}");
}

#[test]
fn results_that_cannot_be_sent_go_up_with_the_next_run() {
    let team = Team::of(one_test());
    fs::remove_dir(team.remote.path()).unwrap();
    let first = run_named(&team, "a");
    assert!(first.stderr.contains("as it does not exist; a later run"), "{}", first.stderr);
    first.ok();
    fs::create_dir(team.remote.path()).unwrap();
    run_named(&team, "b").ok();
    assert_eq!(team.objects("run").len(), 2);
    assert_eq!(team.prio(&["report", "--json"]).json()["jobs"], 2);
}

#[test]
fn an_address_with_a_credential_is_refused_and_not_repeated() {
    let project = one_test();
    let mut run = project.line(Some(&["--junit", "a.xml"]), &[]);
    run.env("PRIO_REMOTE", "s3://key:hunter2@team/app").env("NAME", "a");
    let run = project.finish(&mut run).exits(0).says("PRIO_REMOTE: a remote names only");
    project.write("prio.toml", "\nremote = 'az://team/app?sig=hunter2'");
    let refusal = project.prio(&["tests"]).refused();
    assert!(refusal.contains("prio.toml, line 2"), "{refusal}");
    assert!(!(refusal + &run.stderr).contains("hunter2"));
}
