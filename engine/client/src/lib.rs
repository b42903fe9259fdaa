//! The client: connection, time, input, and the cgame and ui modules.
