//! Exports the stock cgame module.

#![no_main]

harena_sdk::export_cgame!(harena_cgame::Presentation);
