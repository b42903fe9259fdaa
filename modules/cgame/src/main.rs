//! Exports the stock cgame module.

#![no_main]
