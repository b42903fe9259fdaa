//! The stock modules, built from source and embedded.
