//! The harena binary: a window and the main loop.
