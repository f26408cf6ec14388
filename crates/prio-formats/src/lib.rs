//! Readers and writers for test subjects, histories, and JUnit, coverage and mutation reports.
