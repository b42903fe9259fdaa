//! The example mods, played through the whole engine.
