//! One `prio run`, from start to end.
