//! The flags that choose a suite and a version of a subject, and what to say when it lacks a table.

use anyhow::Result;
pub(crate) use prio_console::inputs::read_subject;
use prio_core::{Faults, Level, Step, Subject, Suite, Version};
use prio_techniques::MissingEvidence;

use crate::failure::bad_input;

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
        let names = subject.suites().iter().map(|suite| suite.name.as_str());
        Ok(find("suite", self.suite.as_deref(), names)?.map(|at| &subject.suites()[at]))
    }

    /// The version's place among the subject's.
    pub(crate) fn version(&self, subject: &Subject) -> Result<Option<usize>> {
        find(
            "version",
            self.version.as_deref(),
            subject.versions().iter().map(|it| it.name.as_str()),
        )
    }

    pub(crate) fn step<'a>(&self, subject: &'a Subject) -> Result<Step<'a>> {
        let version = self.version(subject)?.map(|at| &subject.versions()[at]);
        Ok(subject.step(self.suite(subject)?, version))
    }

    /// Whether `--version` would give a technique what it lacks.
    pub(crate) fn version_would_help(&self, subject: &Subject, missing: MissingEvidence) -> bool {
        let helps = |version: &Version| match missing {
            MissingEvidence::Change => version.change.is_some(),
            MissingEvidence::FaultIndex => {
                version.fault_index.is_some() || version.code_metrics.is_some()
            }
            _ => false,
        };
        self.version.is_none() && subject.versions().iter().any(helps)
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
        let versions = some_of(subject.versions().iter().map(|version| version.name.as_str()));
        bad_input(format_args!(
            "`{technique}` {missing}, and each version has its own\n  add `--version` with one of {versions}"
        ))
    }
}

fn find<'a>(
    what: &str,
    wanted: Option<&str>,
    names: impl ExactSizeIterator<Item = &'a str> + Clone,
) -> Result<Option<usize>> {
    let Some(wanted) = wanted else { return Ok(None) };
    let advice = || match names.len() {
        0 => format!("it has no {what}s.tsv"),
        _ => format!("it has {}", some_of(names.clone())),
    };
    let unknown =
        || bad_input(format_args!("this subject has no {what} `{wanted}`\n  {}", advice()));
    names.clone().position(|name| name == wanted).map(Some).ok_or_else(unknown)
}

fn some_of<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    const SHOWN: usize = 12;
    let more = names.len().saturating_sub(SHOWN);
    let shown = names.take(SHOWN).collect::<Vec<_>>().join(", ");
    if more == 0 { shown } else { format!("{shown} and {more} more") }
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
    let evidence = subject.latest_release().evidence();
    let levels = Level::ALL.iter().filter(|&&level| evidence.coverage(level).is_some());
    let levels: Vec<&str> = levels.map(|level| level.name()).collect();
    let rest = match missing {
        MissingEvidence::Coverage(level) if levels.is_empty() || levels.contains(&level.name()) => {
            format!(", and this subject has none\n  add coverage/{level}.tsv")
        }
        MissingEvidence::Coverage(level) => {
            format!(
                ", and this subject has only {} coverage\n  use that, or add coverage/{level}.tsv",
                levels.join(" and ")
            )
        }
        MissingEvidence::AnyCoverage => {
            ", and this subject has none\n  add coverage/function.tsv".into()
        }
        MissingEvidence::Functions(_) => "\n  list each function's parts in functions.tsv".into(),
        MissingEvidence::FaultIndex => "\n  add fault-index.tsv or metrics.tsv".into(),
        MissingEvidence::Change => "\n  add versions.tsv with a `changed` column".into(),
        MissingEvidence::History => {
            ", and a subject has none\n  use it on the store, or with `prio replay`".into()
        }
        _ => String::new(),
    };
    bad_input(format_args!("`{technique}` {missing}{rest}"))
}
