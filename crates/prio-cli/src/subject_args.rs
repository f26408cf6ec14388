//! The flags that choose a suite and a version of a subject, and what to say when it lacks a table.

use anyhow::Result;
use prio_console::failure::bad_input;
pub(crate) use prio_console::inputs::read_subject;
use prio_core::{Faults, Level, Step, Subject, Suite, Version};
use prio_techniques::MissingEvidence;

pub(crate) const SUBJECT_HELP: &str =
    "A subject's folder, a grid of tests and faults, a mutation report or an SIR fault matrix";

#[derive(clap::Args)]
pub(crate) struct SubjectArgs {
    /// One of the subject's suites [default: every test]
    #[arg(long, value_name = "NAME", requires = "subject")]
    suite: Option<String>,

    /// One of the subject's versions [default: the only one, or else every fault]
    #[arg(long, value_name = "NAME", requires = "subject")]
    version: Option<String>,
}

impl SubjectArgs {
    pub(crate) fn suite<'a>(&self, subject: &'a Subject) -> Result<Option<&'a Suite>> {
        let Some(wanted) = &self.suite else { return Ok(None) };
        let names: Vec<&str> = subject.suites().iter().map(|suite| suite.name.as_str()).collect();
        Ok(Some(&subject.suites()[position_of("suite", wanted, &names)?]))
    }

    /// The version's place among the subject's.
    pub(crate) fn version(&self, subject: &Subject) -> Result<Option<usize>> {
        let Some(wanted) = &self.version else { return Ok(None) };
        Ok(Some(position_of("version", wanted, &version_names(subject))?))
    }

    pub(crate) fn step<'a>(&self, subject: &'a Subject) -> Result<Step<'a>> {
        let version = self.version(subject)?.map(|position| &subject.versions()[position]);
        Ok(subject.step(self.suite(subject)?, version))
    }

    /// Whether `--version` would give a technique what it lacks.
    pub(crate) fn version_would_help(&self, subject: &Subject, missing: MissingEvidence) -> bool {
        self.version.is_none() && subject.versions().iter().any(|version| gives(version, missing))
    }

    /// Like [`lacking`], but asks for `--version` where that is all it takes.
    pub(crate) fn lacking(
        &self,
        subject: &Subject,
        technique: &str,
        missing: MissingEvidence,
    ) -> anyhow::Error {
        if !self.version_would_help(subject, missing) {
            return lacking(subject, technique, missing);
        }
        let versions = first_few(&version_names(subject));
        bad_input(format_args!(
            "`{technique}` {missing}, and each version has its own\n  add `--version` with one of {versions}"
        ))
    }
}

fn gives(version: &Version, missing: MissingEvidence) -> bool {
    match missing {
        MissingEvidence::Change => version.change.is_some(),
        MissingEvidence::FaultIndex => {
            version.fault_index.is_some() || version.code_metrics.is_some()
        }
        _ => false,
    }
}

fn version_names(subject: &Subject) -> Vec<&str> {
    subject.versions().iter().map(|version| version.name.as_str()).collect()
}

/// Where `wanted` stands among the `names` of a subject's suites or versions, which is their `kind`.
fn position_of(kind: &str, wanted: &str, names: &[&str]) -> Result<usize> {
    if let Some(position) = names.iter().position(|&name| name == wanted) {
        return Ok(position);
    }
    let known = if names.is_empty() { format!("no {kind}s.tsv") } else { first_few(names) };
    Err(bad_input(format_args!("this subject has no {kind} `{wanted}`\n  it has {known}")))
}

fn first_few(names: &[&str]) -> String {
    const SHOWN: usize = 12;
    if names.len() <= SHOWN {
        return names.join(", ");
    }
    format!("{} and {} more", names[..SHOWN].join(", "), names.len() - SHOWN)
}

/// The step's faults, which a command cannot judge without.
pub(crate) fn faults<'a>(step: &'a Step<'_>) -> Result<&'a Faults> {
    step.faults.as_ref().ok_or_else(|| {
        bad_input("this subject does not say which test detects which fault\n  add detections.tsv")
    })
}

/// Says what `technique` needs, and which table would give it.
pub(crate) fn lacking(
    subject: &Subject,
    technique: &str,
    missing: MissingEvidence,
) -> anyhow::Error {
    let advice = match missing {
        MissingEvidence::Coverage(level) => coverage_advice(subject, level),
        MissingEvidence::AnyCoverage => {
            ", and this subject has none\n  add coverage/function.tsv".into()
        }
        MissingEvidence::Functions(_) => "\n  list each function's parts in functions.tsv".into(),
        MissingEvidence::FaultIndex => "\n  add fault-index.tsv or metrics.tsv".into(),
        MissingEvidence::Change => "\n  add versions.tsv with a `changed` column".into(),
        MissingEvidence::Names => "\n  add test-names.tsv".into(),
        MissingEvidence::History => {
            ", and a subject has none\n  use it on the store, or with `prio replay`".into()
        }
        _ => String::new(),
    };
    bad_input(format_args!("`{technique}` {missing}{advice}"))
}

fn coverage_advice(subject: &Subject, needed: Level) -> String {
    let evidence = subject.latest_release().evidence();
    let mut levels = Vec::new();
    for &level in Level::ALL.iter() {
        if evidence.coverage(level).is_some() {
            levels.push(level.name());
        }
    }
    // Where the latest release has the level, it is an earlier one that lacks it.
    if levels.is_empty() || levels.contains(&needed.name()) {
        return format!(", and this subject has none\n  add coverage/{needed}.tsv");
    }
    format!(
        ", and this subject has only {} coverage\n  use that, or add coverage/{needed}.tsv",
        levels.join(" and ")
    )
}
