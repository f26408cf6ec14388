//! A folder of output that is written whole or not at all.
