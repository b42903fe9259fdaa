//! UDP, name lookup and HTTP.
//!
//! A [`Net`] holds the process's sockets, and is what its main loop sleeps in. Whatever would block, a name
//! lookup or a [`Download`], runs on another thread and ends that sleep when it has news.
//!
//! This crate must never know what a packet means, nor any cvar.

mod fence;
mod http;
mod lookup;
mod socket;
mod udp;

pub use http::{Download, HttpError, Progress};
pub use lookup::LookupError;
pub use socket::{BindError, Binding};
pub use udp::{Net, Waker};
