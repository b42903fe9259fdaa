//! What a device can do, and the nearest that it comes to what is asked.

use glam::UVec2;

use super::{Display, Filter, Mipmaps};

/// The most that the screen's targets may take, and as much again those of a map drawn at another size.
const MAX_TARGET_BYTES: u64 = 1 << 30;
/// Colour, depth and stencil.
const BYTES_PER_SAMPLE: u64 = 12;
/// The finished pictures of the map, of two eyes and of a screenshot.
const BYTES_PER_PIXEL: u64 = 16;

/// What a graphics device is and can do.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Abilities {
    /// The name of the adapter.
    pub adapter: String,
    /// The interface and the driver behind it.
    pub driver: String,
    /// The longest side of a picture.
    pub max_side: u32,
    /// The numbers of samples that a pixel may have, from 1 up.
    pub samples: Vec<u32>,
    /// The most that [`Filter::anisotropy`] may be.
    pub max_anisotropy: u16,
    /// Whether frames can be shown without waiting for the display.
    pub can_hurry: bool,
}

impl Abilities {
    /// The nearest to `wanted` that a screen's size may be, and a message if memory is what limits it.
    pub(crate) fn fit(&self, wanted: UVec2) -> (UVec2, Option<String>) {
        let size = wanted.clamp(UVec2::ONE, UVec2::splat(self.max_side));
        let share = MAX_TARGET_BYTES as f64 / target_bytes(size, 1) as f64;
        if share >= 1.0 {
            return (size, None);
        }
        let size = (size.as_dvec2() * share.sqrt()).as_uvec2();
        let (UVec2 { x, y }, mib) = (size, MAX_TARGET_BYTES >> 20);
        (size, Some(format!("the screen is drawn at {x}x{y}: more takes over {mib} MiB")))
    }

    /// The nearest to `wanted` that is possible on a screen of `size`, and a message for each shortfall.
    pub(crate) fn grant(&self, wanted: Display, size: UVec2) -> (Display, Vec<String>) {
        let mut notes = Vec::new();
        let samples = self.samples(wanted.samples.max(1), size, &mut notes);
        let scale = self.scale(within(wanted.scale, 0.25, 2.0), size, samples, &mut notes);
        let filter = self.filter(wanted.filter, &mut notes);
        if !wanted.vsync && !self.can_hurry {
            notes.push("this display always makes frames wait for it (r_swapInterval)".to_owned());
        }
        let (gamma, greyscale) = (within(wanted.gamma, 0.5, 3.0), within(wanted.greyscale, 0.0, 1.0));
        let vsync = wanted.vsync || !self.can_hurry;
        (Display { gamma, greyscale, vsync, samples, scale, filter, ..wanted }, notes)
    }

    /// This depends on nothing that may change with every frame, as a change compiles all pipelines anew.
    fn samples(&self, wanted: u32, size: UVec2, notes: &mut Vec<String>) -> u32 {
        let offered = || self.samples.iter().copied().filter(|&samples| samples <= wanted);
        let fitting = offered().filter(|&samples| target_bytes(size, samples) <= MAX_TARGET_BYTES);
        let granted = fitting.max().unwrap_or(1);
        if granted != wanted {
            let cause = match offered().max() == Some(granted) {
                true => format!("the device offers {:?}", self.samples),
                false => format!("more take over {} MiB", MAX_TARGET_BYTES >> 20),
            };
            notes
                .push(format!("samples in a pixel are {granted}, not {wanted}: {cause} (r_ext_multisample)"));
        }
        granted
    }

    fn scale(&self, wanted: f32, size: UVec2, samples: u32, notes: &mut Vec<String>) -> f32 {
        let by_memory = (MAX_TARGET_BYTES as f32 / target_bytes(size, samples) as f32).sqrt();
        let most = by_memory.min(self.max_side as f32 / size.max_element() as f32).max(1.0);
        if wanted <= most {
            return wanted;
        }
        // In steps, so that dragging the window's edge does not give a message for every size.
        let granted = (most * 4.0).floor() / 4.0;
        notes.push(format!(
            "the render scale is {granted}: more is too large for this screen (r_renderScale)"
        ));
        granted
    }

    fn filter(&self, wanted: Filter, notes: &mut Vec<String>) -> Filter {
        let (most, cause) = match wanted.smooth && wanted.mipmaps != Mipmaps::Unused {
            true => (self.max_anisotropy, "the device offers no more"),
            false => (1, "more needs a GL_LINEAR_MIPMAP mode in r_textureMode"),
        };
        if wanted.anisotropy > most {
            notes.push(format!("anisotropy is {most}, not {}: {cause}", wanted.anisotropy));
        }
        let anisotropy = wanted.anisotropy.clamp(1, most);
        Filter {
            anisotropy,
            mipmaps: if anisotropy > 1 { Mipmaps::Blended } else { wanted.mipmaps },
            ..wanted
        }
    }
}

fn target_bytes(size: UVec2, samples: u32) -> u64 {
    size.as_u64vec2().element_product() * (BYTES_PER_SAMPLE * u64::from(samples) + BYTES_PER_PIXEL)
}

fn within(value: f32, least: f32, most: f32) -> f32 {
    if value.is_nan() { 1.0 } else { value.clamp(least, most) }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HD: UVec2 = UVec2::new(1920, 1080);

    fn able() -> Abilities {
        let (adapter, driver) = Default::default();
        Abilities {
            adapter,
            driver,
            max_side: 16384,
            samples: vec![1, 4, 8],
            max_anisotropy: 16,
            can_hurry: true,
        }
    }

    fn most() -> Display {
        let filter = Filter { anisotropy: 16, ..Filter::default() };
        Display { samples: 8, scale: 2.0, filter, ..Display::default() }
    }

    #[test]
    fn what_the_device_can_do_is_granted_without_a_word() {
        assert_eq!(able().grant(most(), HD), (most(), Vec::new()));
    }

    #[test]
    fn each_thing_that_it_cannot_do_falls_back_with_a_message() {
        let feeble =
            Abilities { max_side: 3000, samples: vec![1, 4], max_anisotropy: 1, can_hurry: false, ..able() };

        let (granted, notes) = feeble.grant(most(), HD);

        assert_eq!(granted, Display { samples: 4, scale: 1.5, vsync: true, ..Display::default() });
        assert_eq!(notes.len(), 4, "{notes:?}");
    }

    #[test]
    fn a_screen_that_would_pass_the_budget_by_itself_is_scaled_down() {
        assert_eq!(able().fit(HD * 4), (HD * 4, None));
        for (wanted, granted) in [([16384, 16384], [6192, 6192]), ([16384, 4096], [12385, 3096])] {
            let (size, note) = able().fit(wanted.into());

            assert!(size == granted.into() && target_bytes(size, 1) <= MAX_TARGET_BYTES, "{size}");
            assert!(note.is_some());
        }
    }

    #[test]
    fn no_settings_make_the_targets_of_a_large_screen_pass_their_budget() {
        for size in [HD * 2, HD * 3, HD * 4, UVec2::new(11520, 2160)] {
            let (Display { samples, scale, .. }, notes) = able().grant(most(), size);

            let scaled = (size.as_vec2() * scale).as_uvec2();
            assert!(target_bytes(size.max(scaled), samples) <= MAX_TARGET_BYTES, "{size}");
            assert!(!notes.is_empty());
        }
    }
}
