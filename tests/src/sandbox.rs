//! Modules from outside: how they are chosen, limited and contained.
//!
//! Most stories are told with each of six puppets: a game, a cgame and a ui, as components and as legacy
//! modules. Each ends with a normal match in the same engine. `rule_N` is that rule of the sandbox.

mod alone;
mod budgets;
mod choice;
mod commands;
mod containment;
mod cvars;
mod files;
mod permissions;
mod pointers;
mod rig;
mod runtime;
mod wasm;
mod wild;
