#![no_main]

harena_sdk::export_game!(harena_game::Match<embers::game::Embers>);
