//! The test runner adapters behind the prio command. Not a stable interface.
