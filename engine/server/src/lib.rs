//! The server: clients, snapshots and the game module.
