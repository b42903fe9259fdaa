//! Exports the game module.

#![no_main]

harena_sdk::export_game!(harena_game::Match<starter::Vampire>);
