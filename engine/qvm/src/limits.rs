//! How large a QVM may be. Each limit is well above the largest known mod.

/// The largest known module has 251,521.
pub const INSTRUCTIONS: usize = 2_000_000;

/// The most known is 1,144.
pub const FUNCTIONS: usize = 50_000;

/// The longest known function has 12,306. At this limit, none outgrows what WebAssembly allows.
pub const FUNCTION_INSTRUCTIONS: usize = 100_000;

/// Compiled C needs 8; the original engine has room for 255.
pub const OPERANDS: usize = 255;

/// The largest known image is 64 MiB.
pub const IMAGE_BYTES: u32 = 128 << 20;
