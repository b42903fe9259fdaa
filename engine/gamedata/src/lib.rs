//! Gets the game's data onto the machine.
