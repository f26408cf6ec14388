//! Whether test selection, reduction or prioritization pays, and up to what price.
