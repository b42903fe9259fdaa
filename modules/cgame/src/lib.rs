//! The stock cgame module.
