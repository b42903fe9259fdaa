//! Movement, items and trajectories, shared by game and cgame.
