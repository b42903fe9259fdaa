//! `harena-server` as those who host many matches run it: fleets, metrics, draining and Agones.

mod agones;
mod fleet;
mod lone;
mod rig;
