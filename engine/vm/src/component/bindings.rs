//! The bindings generated from `wit/`, with one set of types for all three worlds.

#![allow(missing_docs, reason = "generated code")]

pub mod game {
    // Whatever passes between a game and the engine can be recorded.
    wasmtime::component::bindgen!({
        path: "../../wit",
        world: "resumable-game",
        imports: { default: trappable },
        additional_derives: [serde::Serialize, serde::Deserialize],
    });
}

pub mod cgame {
    wasmtime::component::bindgen!({
        path: "../../wit",
        world: "cgame",
        imports: { default: trappable },
        with: {
            "harena:engine/commands": super::commands,
            "harena:engine/cvars": super::cvars,
            "harena:engine/files": super::files,
            "harena:engine/geometry": super::geometry,
            "harena:engine/precompiler": super::precompiler,
            "harena:engine/state": super::state,
            "harena:engine/system": super::system,
        },
    });
}

pub mod ui {
    wasmtime::component::bindgen!({
        path: "../../wit",
        world: "ui",
        imports: { default: trappable },
        with: {
            "harena:engine/assets": super::assets,
            "harena:engine/audio": super::audio,
            "harena:engine/cinema": super::cinema,
            "harena:engine/commands": super::commands,
            "harena:engine/cvars": super::cvars,
            "harena:engine/files": super::files,
            "harena:engine/geometry": super::geometry,
            "harena:engine/graphics": super::graphics,
            "harena:engine/keys": super::keys,
            "harena:engine/precompiler": super::precompiler,
            "harena:engine/system": super::system,
        },
    });
}

pub use cgame::harena::engine::{assets, audio, cinema, connection, graphics, keys, prediction, scenery};
pub use game::harena::engine::{
    bot_files, commands, cvars, files, geometry, level, navigation, precompiler, server, state, system,
};
pub use ui::harena::engine::{catalog, client, devices, servers};
