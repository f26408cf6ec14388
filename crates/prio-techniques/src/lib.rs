//! Test prioritization, selection and reduction that weigh cost and criticality.
