//! info.
