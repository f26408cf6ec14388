//! The test history behind the prio command. Not a stable interface.
