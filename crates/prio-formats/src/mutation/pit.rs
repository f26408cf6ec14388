//! PIT's `mutations.xml`.

use prio_core::Release;

use super::{Mutant, Mutants};
use crate::input::Input;
use crate::xml::{self, ElementError, Tag, Visitor};
use crate::{Parsed, Result};

const MUTANT_DEPTH: usize = 2;

pub(crate) fn read_pit(name: &str, input: Input) -> Result<Parsed<Release>> {
    let file = input.name.clone();
    let mut pit = Pit::default();
    xml::visit(input, &mut pit)?;
    pit.report.finish(name, &file, "fullMutationMatrix")
}

#[derive(Clone, Copy)]
enum Field {
    Class,
    Method,
    Signature,
    Line,
    Killers,
    /// The tests that reach the mutant and pass. Only a full matrix lists them.
    Survivors,
    Coverers,
}

#[derive(Default)]
struct Pit {
    report: Mutants,
    mutant: Option<Mutant>,
    /// The mutant's class, method, signature and line.
    location: [String; 4],
    field: Option<Field>,
}

impl Visitor for Pit {
    const KIND: &str = "a PIT report, the only XML that is a subject";
    const ROOTS: &[&str] = &["mutations"];

    fn open(&mut self, tag: &Tag, depth: usize) -> Result<(), ElementError> {
        if depth == MUTANT_DEPTH && tag.name() == "mutation" {
            let [detected] = tag.attributes(["detected"])?;
            self.mutant = Some(Mutant { killed: detected == "true", ..Mutant::default() });
        }
        self.field = match tag.name() {
            _ if depth != MUTANT_DEPTH + 1 => None,
            "mutatedClass" => Some(Field::Class),
            "mutatedMethod" => Some(Field::Method),
            "methodDescription" => Some(Field::Signature),
            "lineNumber" => Some(Field::Line),
            "killingTest" | "killingTests" => Some(Field::Killers),
            "succeedingTest" | "succeedingTests" => Some(Field::Survivors),
            "coveringTests" => Some(Field::Coverers),
            _ => None,
        };
        Ok(())
    }

    fn wants_text(&self) -> bool {
        self.field.is_some()
    }

    fn close(&mut self, depth: usize, text: &str) -> Result<(), ElementError> {
        let field = self.field.take();
        if let Some(mut mutant) = self.mutant.take_if(|_| depth == MUTANT_DEPTH) {
            let [class, method, signature, line] = std::mem::take(&mut self.location);
            mutant.place = format!("{class}:{line}");
            mutant.function = Some(format!("{class}.{method}{signature}"));
            // First killers alone would pass the faults off as coverage.
            if let Some(tests) = &mut mutant.covered_by {
                tests.extend(&mutant.killers);
            }
            return Ok(self.report.push(mutant)?);
        }
        let Some(field) = field else { return Ok(()) };
        let Some(mutant) = &mut self.mutant else { return Ok(()) };
        let tests = match field {
            Field::Killers => &mut mutant.killers,
            Field::Survivors | Field::Coverers => mutant.covered_by.get_or_insert_default(),
            Field::Class | Field::Method | Field::Signature | Field::Line => {
                self.location[field as usize] = text.into();
                return Ok(());
            }
        };
        self.report.full_matrix |= matches!(field, Field::Survivors);
        for id in text.split('|').map(str::trim).filter(|id| !id.is_empty()) {
            tests.push(self.report.test(id)?);
        }
        Ok(())
    }
}
