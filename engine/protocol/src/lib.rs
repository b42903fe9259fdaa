//! The Quake III wire protocol, without sockets or a clock.
