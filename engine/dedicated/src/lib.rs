//! The harena-server binary.
