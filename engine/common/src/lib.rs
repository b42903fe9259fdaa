//! What the server and the client share in one process.
