//! Exports the stock ui module.

#![no_main]
