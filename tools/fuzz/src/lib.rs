//! What the fuzz targets share: reading an input as a series of choices, and making seeds.

mod input;
pub mod seeds;

pub use input::Input;

/// Lets only a panic that reaches the target count. Those of the font and sound libraries become errors on the
/// way, but libFuzzer's own hook would abort first.
pub fn allow_caught_panics() {
    drop(std::panic::take_hook());
}
