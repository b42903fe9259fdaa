//! The player's lifetime counts of kills, awards and the like, in OpenArena's `challenges.dat`.

use std::collections::BTreeMap;

use harena_sdk::files::{self, FileError};
use harena_sdk::warn;

const FILE: &str = "challenges.dat";

/// Where a file that is no such table is kept.
const SET_ASIDE: &str = "challenges-damaged.dat";

/// The file is this many little-endian counts of 32 bits.
const COUNT: usize = 2048;

/// What has been earned since the file was last written.
#[derive(Default)]
pub(crate) struct Challenges(BTreeMap<usize, u32>);

impl Challenges {
    pub fn earn(&mut self, number: i32) {
        if let Some(number) = usize::try_from(number).ok().filter(|&number| number < COUNT) {
            let earned = self.0.entry(number).or_default();
            *earned = earned.saturating_add(1);
        }
    }

    /// Adds what has been earned to the file.
    pub fn save(&mut self) {
        if !self.0.is_empty()
            && let Err(error) = read().and_then(|table| files::write(FILE, &self.added_to(table)))
        {
            warn!("cannot update {FILE}: {}", error.reason());
        }
        self.0.clear();
    }

    fn added_to(&self, mut table: Vec<u8>) -> Vec<u8> {
        table.resize(table.len().max(4 * COUNT), 0);
        for (&number, &earned) in &self.0 {
            let count = &mut table.as_chunks_mut().0[number];
            *count = u32::from_le_bytes(*count).saturating_add(earned).to_le_bytes();
        }
        table
    }
}

fn read() -> Result<Vec<u8>, FileError> {
    match files::read(FILE) {
        Ok(table) if table.len() < 4 * COUNT => {
            files::write(SET_ASIDE, &table)?;
            warn!("{FILE} is cut short, so it is kept as {SET_ASIDE} and the counts start afresh");
            Ok(Vec::new())
        }
        Err(FileError::NotFound) => Ok(Vec::new()),
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_add_up_and_false_numbers_are_ignored() {
        let mut challenges = Challenges::default();
        [1, 1, 2047, -1, 2048].into_iter().for_each(|number| challenges.earn(number));
        let table = challenges.added_to(challenges.added_to(Vec::new()));
        assert_eq!((table.len(), table[4], table[8188]), (8192, 4, 2));
        assert_eq!(table.iter().filter(|&&byte| byte != 0).count(), 2);
    }
}
