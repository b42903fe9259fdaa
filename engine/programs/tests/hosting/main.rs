//! `harena-server` as operators run it: as ioquake3's is run, and with fleets, metrics, draining and Agones.

mod agones;
mod classic;
mod fleet;
mod lone;
mod rig;
