//! Replay of a test history.
