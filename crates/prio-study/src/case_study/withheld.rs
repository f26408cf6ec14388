use prio_techniques::fault_index;

use crate::design::Design;

/// The evidence that no technique gets.
#[derive(Clone, Copy, Default)]
pub(super) struct Withheld {
    pub(super) change: bool,
    pub(super) fault_index: bool,
}

impl Withheld {
    /// What the techniques are not told, and what they can work out all the same.
    pub(super) fn notes(self, design: &Design) -> Vec<String> {
        let mut notes = Vec::new();
        if self.change {
            notes.push("No technique is given the list of a version's changed functions.".into());
        }
        if self.fault_index {
            notes.push("No technique is given the fault index or the code metrics.".into());
        } else if self.change {
            notes.extend(giveaway(design));
        }
        notes
    }
}

/// A fault index comes from the code before and after, so it points to what changed.
fn giveaway(design: &Design) -> Option<String> {
    let mut changed = 0;
    let mut marked = 0;
    let mut both = 0;
    for version in 0..design.versions.len() {
        let evidence = design.step([0, version]).0.evidence;
        let functions = evidence.change().map(|it| it.functions.clone()).unwrap_or_default();
        let Ok(index) = fault_index(&evidence.without_change()) else { continue };
        changed += functions.len();
        marked += index.iter().filter(|&&it| it > 0.0).count();
        both += functions.iter().filter(|&&it| index.get(it).is_some_and(|&it| it > 0.0)).count();
    }
    (both > 0).then(|| {
        format!(
            "The fault index still tells of the change: over all versions it is above 0 for {both} \
             of the {changed} changed functions, and for {} others. `risk` and `fn-fi-*` read it, \
             unless it is withheld too.",
            marked - both
        )
    })
}
