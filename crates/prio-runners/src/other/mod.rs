//! Any other command: it runs unchanged, and the JUnit reports that it wrote are read.

use crate::{
    CannotControl, Description, Planner, Ran, Request, Runner, SuiteRun, Warning, reports,
    run_unchanged,
};

const DESCRIPTION: Description = Description { name: "other", ..Description::DEFAULT };

pub(crate) struct Other;

impl Runner for Other {
    fn description(&self) -> &Description {
        &DESCRIPTION
    }

    fn run(
        &self,
        request: &Request,
        _: &mut dyn Planner,
        _: &[&dyn Runner],
    ) -> Result<Ran, CannotControl> {
        let before = reports::matching(&request.junit);
        let mut ran = run_unchanged(&request.command)?;
        let mut fresh = reports::matching(&request.junit);
        // A report that an earlier run left behind says nothing about this one.
        fresh.retain(|path, written| before.get(path) != Some(written));
        if fresh.is_empty() && !request.junit.is_empty() {
            ran.warn(Warning::NoReport(request.junit.clone()));
        }
        let mut read = Vec::new();
        for path in fresh.into_keys() {
            let cases = reports::read(&path, &mut ran.warnings);
            read.push((path, cases));
        }
        let cases = prio_formats::join_reports(read)
            .warn(|text| ran.warnings.push(Warning::OddReport(text)));
        ran.suites.push(SuiteRun { cases, ..SuiteRun::default() });
        Ok(ran)
    }
}
