//! Exports the cgame module.

#![no_main]

harena_sdk::export_cgame!(harena_cgame::Presentation<full::cgame::Speedometer>);
