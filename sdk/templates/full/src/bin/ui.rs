//! Exports the ui module.

#![no_main]

harena_sdk::export_ui!(harena_ui::Menus<full::ui::Mutators>);
