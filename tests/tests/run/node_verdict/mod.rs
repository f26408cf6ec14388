//! The runners on Node give the verdict of the plain command, and a part never passes for the whole.

mod javascript;
mod playwright;

use std::ffi::OsString;

use prio_runners::{Planner, Ran, Request, SuiteRun, Tracing};
use prio_suite::{Listing, Schedule};
use prio_tests::files_below;

use crate::project::Project;

/// Runs the project's command as a session would, for what the runner tells the session.
fn steer(project: &Project, args: &[&str], is_trial: bool, planner: &mut dyn Planner) -> Ran {
    let line = project.line(None, args);
    let script = r#"cd "$0" && exec env -u CI "$@" < /dev/null"#;
    let mut command: Vec<OsString> = vec!["sh".into(), "-c".into(), script.into()];
    command.push(project.path().into());
    for (name, value) in line.get_envs() {
        if let Some(value) = value {
            command.push([name, value].join("=".as_ref()));
        }
    }
    command.push(line.get_program().into());
    command.extend(line.get_args().map(OsString::from));
    let root = project.path().into();
    let tracing = if is_trial { Tracing::Never } else { Tracing::IfCheap };
    let request = Request { command, root, tracing, is_trial, ..Request::default() };
    let ran = prio_runners::run(prio_runners::named("node").unwrap(), &request, planner).unwrap();
    assert!(ran.warnings.is_empty(), "{:?}", ran.warnings);
    ran
}

/// What comes of running every test of the one suite.
fn whole_run(project: &Project, args: &[&str]) -> SuiteRun {
    steer(project, args, false, &mut |_: &Listing| None).suites.remove(0)
}

/// A trial of the tests whose ids hold `part`.
fn trial(project: &Project, args: &[&str], part: &str) -> Ran {
    steer(project, args, true, &mut |listing: &Listing| {
        let mut ids: Vec<&str> = listing.ids().map(|id| id.text.as_str()).collect();
        ids.retain(|id| id.contains(part));
        Some(Schedule::trial(&ids, listing))
    })
}

/// After a red run of the tests `a` and `b`, no trial changes any file, and `reports` are among them.
fn trials_leave_all_files_alone(project: &Project, args: &[&str], reports: &[&str]) {
    project.break_tests(&["b"]);
    project.plain(args).exits(1);
    let before = files_below(project.path());
    for report in reports {
        let is_there = before.keys().any(|path| path.to_string_lossy().contains(report));
        assert!(is_there, "{report} in {:#?}", before.keys());
    }
    project.break_tests(&[]);

    let passing = trial(project, args, "a.test");
    assert_eq!((passing.code, project.log()), (1, vec!["a".to_string()]));
    assert_eq!(passing.suites[0].cases[0].outcome, prio_core::Outcome::Passed);
    assert_eq!(passing.suites[0].unowned_failure, None);
    let empty = trial(project, args, "no such test");
    assert_eq!((empty.code, project.log()), (0, Vec::new()));

    let after = files_below(project.path());
    let mut changed = Vec::from_iter(before.keys().chain(after.keys()));
    changed.retain(|path| before.get(*path) != after.get(*path));
    // Jest's index of the project's files holds no result.
    changed.retain(|path| !path.to_string_lossy().contains("haste-map"));
    assert!(changed.is_empty(), "{changed:#?}");
}
