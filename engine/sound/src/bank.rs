//! The samples that have been registered, by name and by id.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::{Sample, SoundError, UnknownSound};

/// Sounds that may be registered at once.
pub const MAX_SOUNDS: usize = 4096;
/// Memory that they may take together.
pub const MAX_SOUND_BYTES: usize = 512 << 20;

/// The longest name, in characters. Each is kept.
pub const MAX_NAME_LENGTH: usize = 255;

/// A registered sound. Ids count up from 0, and start again after a reset.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SoundId(pub u32);

#[derive(Default)]
pub struct Bank {
    ids: BTreeMap<String, SoundId>,
    samples: Vec<Arc<Sample>>,
    bytes: usize,
    /// Forgotten samples that the mixer may still hold. Keeping them stops it from being the one to free them.
    retired: Vec<Arc<Sample>>,
}

impl Bank {
    pub fn find(&self, name: &str) -> Option<SoundId> {
        self.ids.get(&key(name)).copied()
    }

    pub fn get(&self, id: SoundId) -> Result<&Arc<Sample>, UnknownSound> {
        self.samples.get(id.0 as usize).ok_or(UnknownSound(id))
    }

    pub fn register(&mut self, name: &str, sample: Sample) -> Result<SoundId, SoundError> {
        if let Some((end, _)) = name.char_indices().nth(MAX_NAME_LENGTH) {
            return Err(SoundError::LongName(name[..end].to_owned()));
        } else if let Some(id) = self.find(name) {
            return Ok(id);
        } else if self.samples.len() == MAX_SOUNDS || self.bytes + sample.bytes() > MAX_SOUND_BYTES {
            return Err(SoundError::Full(name.to_owned()));
        }
        let id = SoundId(self.samples.len() as u32);
        self.bytes += sample.bytes();
        self.samples.push(Arc::new(sample));
        self.ids.insert(key(name), id);
        Ok(id)
    }

    pub fn list(&self) -> impl Iterator<Item = (&str, &Sample)> {
        self.ids.iter().map(|(name, id)| (name.as_str(), &*self.samples[id.0 as usize]))
    }

    /// How many there are, and their bytes.
    pub fn held(&self) -> (usize, usize) {
        (self.samples.len(), self.bytes)
    }

    pub fn clear(&mut self) {
        self.ids.clear();
        self.bytes = 0;
        self.retired.append(&mut self.samples);
        self.free_unused();
    }

    /// Frees the forgotten samples that the mixer has let go of.
    pub fn free_unused(&mut self) {
        self.retired.retain(|sample| Arc::strong_count(sample) > 1);
    }
}

fn key(name: &str) -> String {
    name.to_ascii_lowercase().replace('\\', "/")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::sample;

    #[test]
    fn names_ignore_case_and_the_kind_of_slash() {
        let mut bank = Bank::default();
        let id = bank.register("Sound\\Hit.wav", sample(8000, &[1])).unwrap();
        assert_eq!(bank.find("sound/hit.WAV"), Some(id));
        assert_eq!(bank.register("sound/hit.wav", sample(8000, &[2])), Ok(id));
    }

    #[test]
    fn the_limit_is_named_when_it_is_reached() {
        let (mut bank, sample) = (Bank::default(), sample(8000, &[1]));
        let error =
            (0..=MAX_SOUNDS).find_map(|index| bank.register(&index.to_string(), sample.clone()).err());
        assert_eq!(
            error.unwrap().to_string(),
            "4096: too many sounds; the limits are 4096 sounds and 512 MiB"
        );
    }

    #[test]
    fn a_forgotten_sample_is_freed_here_and_not_by_its_last_player() {
        let mut bank = Bank::default();
        let id = bank.register("hit", sample(8000, &[1])).unwrap();
        let playing = Arc::clone(bank.get(id).unwrap());
        let watcher = Arc::downgrade(&playing);
        bank.clear();
        drop(playing);
        assert_eq!((bank.get(id).err(), watcher.strong_count()), (Some(UnknownSound(id)), 1));
        bank.free_unused();
        assert_eq!(watcher.strong_count(), 0);
    }
}
