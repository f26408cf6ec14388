//! Against a real S3 server.

use std::net::TcpListener;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use prio_tests::s3::{S3, User, sign_in};
use prio_tests::{Finished, binary, files_below, installed};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::Value;

use super::{one_test, runs_of, shop};
use crate::project::{Project, sorted};

fn start() -> S3 {
    S3::start(&installed("s3/bin/weed"))
}

/// A job with a store of its own, whose one test is `name`.
fn job(project: &Project, s3: &S3, name: &str) -> Command {
    let store = format!("--store={}", project.scratch_file(name));
    let mut job = project.line(Some(&["--junit", &format!("{name}.xml"), &store]), &[]);
    sign_in(&mut job, s3.port, User::DefaultBranch).env("CI", "true").env("NAME", name);
    job.stdout(Stdio::null()).stderr(Stdio::null());
    job
}

/// What a laptop that has never run anything is told.
fn ask(s3: &S3, args: &[&str]) -> Value {
    let laptop = one_test();
    let answer = Finished::of(sign_in(laptop.command(binary()).args(args), s3.port, User::Laptop));
    assert_eq!(answer.stderr, "");
    answer.json()
}

fn waiting(project: &Project) -> Vec<String> {
    let mut names = Vec::new();
    for entry in walkdir::WalkDir::new(project.path().join(".prio/outbox")).into_iter().flatten() {
        names.extend(
            entry.file_name().to_str().filter(|name| name.ends_with(".run")).map(String::from),
        );
    }
    names
}

#[test]
#[ignore = "needs SeaweedFS"]
fn runs_that_end_at_once_or_are_killed_as_they_upload_are_neither_lost_nor_doubled() {
    let s3 = start();
    let project = one_test();
    let mut names = Vec::from_iter((0..32).map(|number| format!("at-once-{number}")));
    let jobs = Vec::from_iter(names.iter().map(|name| job(&project, &s3, name).spawn().unwrap()));
    for mut job in jobs {
        assert!(job.wait().unwrap().success());
    }

    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut kills = 0;
    while kills < 100 {
        let name = names.push_mut(format!("killed-{}", names.len()));
        let earlier = waiting(&project);
        let mut job = job(&project, &s3, name).spawn().unwrap();
        while waiting(&project).iter().all(|run| earlier.contains(run))
            && job.try_wait().unwrap().is_none()
        {
            thread::sleep(Duration::from_millis(1));
        }
        thread::sleep(Duration::from_millis(random.random_range(0..60)));
        job.kill().unwrap();
        kills += usize::from(!job.wait().unwrap().success());
    }
    assert!(job(&project, &s3, names.push_mut("last".into())).status().unwrap().success());

    assert_eq!(waiting(&project), [""; 0]);
    assert_eq!(ask(&s3, &["report", "--json"])["jobs"], names.len());
    let folder = project.scratch_file("export");
    assert_eq!(ask(&s3, &["export", &folder, "--json"])["runs"], names.len());
    let history = project.scratch.read("export/history.csv");
    for name in names {
        assert_eq!(history.matches(&format!(",{name},")).count(), 1, "{name}");
    }
}

#[test]
#[ignore = "needs SeaweedFS and pytest"]
fn shards_that_start_at_once_agree_and_a_pull_request_cannot_write_the_default_branchs() {
    let s3 = start();
    let project = shop();
    let mut jobs = Vec::new();
    for index in 1..=4 {
        let shard = format!("--shard={index}/4");
        let store = format!("--store={}", project.scratch_file(&index.to_string()));
        let mut job = project.line(Some(&["--shadow", &shard, &store]), &[]);
        sign_in(&mut job, s3.port, User::DefaultBranch).stdout(Stdio::null());
        jobs.push(job);
    }
    for mut job in Vec::from_iter(jobs.iter_mut().map(|job| job.spawn().unwrap())) {
        assert!(job.wait().unwrap().success());
    }
    assert_eq!(sorted(project.log()), ["add_1", "add_2", "pay_1", "pay_2"]);
    assert!(runs_of(&ask(&s3, &["tests", "--json"])).iter().map(|test| test.1).eq([1; 4]));

    project.edit("shop.py", "def add():\n    return 1", "def add():\n    return 2");
    project.commit();
    let mut said = String::new();
    for (branch, words) in
        [("", "it refuses these credentials (AccessDenied)"), ("main", "app/branches")]
    {
        let mut job = project.line(Some(&["--select"]), &[]);
        sign_in(&mut job, s3.port, User::PullRequest)
            .env("CI", "true")
            .env("GITHUB_HEAD_REF", branch);
        said += &project.finish(&mut job).exits(0).says(words).stderr;
    }
    let mut wrong = project.line(Some(&[]), &[]);
    sign_in(&mut wrong, s3.port, User::PullRequest)
        .env("AWS_SECRET_ACCESS_KEY", "secret-of-nobody");
    wrong.env("AWS_SESSION_TOKEN", "secret-of-a-session").env("PRIO_LOG", "debug");
    said += &project
        .finish(&mut wrong)
        .exits(0)
        .says("cannot read s3://team/app, as it refuses")
        .stderr;

    for bytes in files_below(&project.path().join(".prio")).values() {
        said += &String::from_utf8_lossy(bytes);
    }
    assert!(!said.contains("secret-of") && !said.contains("KEYOF"));
}

#[test]
#[ignore = "needs pytest"]
fn a_bucket_that_hangs_or_is_down_lets_the_tests_run_on_what_is_known_here() {
    let project = shop();
    project.run(&["--select"]).exits(0);
    project.edit("shop.py", "def add():\n    return 1", "def add():\n    return 2");
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = silent.local_addr().unwrap().port();
    let mut job = project.line(Some(&["--select"]), &[]);
    sign_in(&mut job, port, User::Laptop);
    let run = project.finish(&mut job).exits(0).says("as it does not answer in time");
    assert_eq!(run.sorted(), ["add_1", "add_2"]);
    assert!(!fs::exists(project.path().join(".prio/outbox")).unwrap());

    // Nothing can listen on this port, and another test may take the one above.
    let mut job = project.line(Some(&[]), &[]);
    sign_in(&mut job, 0, User::DefaultBranch).env("CI", "true");
    project.finish(&mut job).exits(0).says("as it cannot be reached").says("a later run");
    assert_eq!(waiting(&project).len(), 1);
}
