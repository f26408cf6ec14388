//! Finds the tests that a change reaches, for the prio command. Not a stable interface.
//!
//! A runner says what it [`Observed`], which with the code of that moment becomes [`Traces`].
//! Later, [`decide`] spreads the [`Changes`] since then through names and traces. Its
//! [`Decisions`] give any list of tests a [`Selection`], with a [`Reason`] for each.
//!
//! The crate does no I/O of its own: it sees files through a [`Tree`].
//!
//! ```
//! use prio_impact::{Candidate, Observed, Texts, Use, decide};
//!
//! let code = "RATE = 2\ndef price(): return RATE\ndef label(): return 'net'\n";
//! let mut observed = Observed::default();
//! observed.add_test("test_price", [Use::Enters("shop.py".into(), 2)]);
//! observed.add_test("test_label", [Use::Enters("shop.py".into(), 3)]);
//! let traces = observed.into_traces(&Texts::new([("shop.py", code)]), &(), None);
//!
//! let today = Texts::new([("shop.py", code.replace("= 2", "= 3"))]);
//! let decisions = decide(&traces, &traces.changes(&today, None, &()), &());
//! let tests = [Candidate::passed("test_price"), Candidate::passed("test_label")];
//! let selection = decisions.for_tests(&tests, &());
//!
//! assert!(selection.keeps(0) && !selection.keeps(1));
//! assert_eq!(
//!     selection.reason(0).to_string(),
//!     "`RATE` changed in `shop.py`, and reaches `price`"
//! );
//! ```

mod candidate;
mod cause;
mod chain;
mod change;
mod changes;
mod class_path;
mod content;
mod copier;
mod decide;
mod decisions;
mod descriptions;
mod effects;
mod explain;
mod exposure;
mod fact;
mod footprint;
mod graph;
mod hierarchy;
mod imports;
mod input;
mod insight;
mod judge;
mod lines;
mod loading;
mod mentions;
mod merge;
mod naming;
mod node;
mod observed;
mod outline;
mod reached;
mod reason;
mod rules;
mod selection;
mod settings;
mod sightings;
mod source_file;
mod spread;
mod state;
mod traces;
mod tree;
mod unloaded;
mod usage;
mod uses;
mod watch;
mod whole_file;

pub use candidate::{Candidate, Past};
pub use cause::Cause;
pub use chain::{Chain, Step};
pub use change::FileCause;
pub use changes::{Changes, Edit};
pub use class_path::{ClassPath, Found};
pub use decide::{decide, decide_each};
pub use decisions::Decisions;
pub use fact::Fact;
pub use footprint::{reached_test_uses_what_others_alter, tests_that_alter_what_is_used};
pub use input::{Environment, Input};
pub use insight::Insight;
pub use observed::Observed;
pub use outline::Outline;
pub use reason::{KeepAll, Reason, UntestedFunctions};
pub use rules::Rules;
pub use selection::{Place, Reach, Selection};
pub use traces::{DecodeError, Traces};
pub use tree::{Stat, Texts, Tree};
pub use unloaded::Skippable;
pub use uses::{Context, Owner, TraceLevel, Use};
pub use whole_file::WholeFile;
