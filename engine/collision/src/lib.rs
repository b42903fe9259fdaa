//! Traces, contents, visibility and linked entities.
