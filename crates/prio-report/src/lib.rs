//! The figures and pages of the prio command. Not a stable interface.
