//! bsp.
