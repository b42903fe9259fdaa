//! What the tests of several formats share.

use proptest::test_runner::{Config, RngSeed};

/// So many cases of a property, the same on every run.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() }
}

/// `bytes` with the word at `at` replaced.
pub fn with_word(mut bytes: Vec<u8>, at: usize, value: i32) -> Vec<u8> {
    bytes[at..at + 4].copy_from_slice(&value.to_le_bytes());
    bytes
}
