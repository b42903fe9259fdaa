//! A module's memory at one moment, without the blocks that hold nothing.
//!
//! An image is the number of blocks and the landmarks, and then each block that is kept, after its number.

use super::Landmarks;

const BLOCK: usize = 4096;

pub(super) fn take(memory: &[u8], landmarks: Landmarks) -> Vec<u8> {
    let blocks = memory.as_chunks::<BLOCK>().0;
    let mut image = [blocks.len() as i32, landmarks[0], landmarks[1]].map(i32::to_le_bytes).concat();
    for (number, block) in (0u32..).zip(blocks).filter(|(_, block)| **block != [0; BLOCK]) {
        image.extend(number.to_le_bytes());
        image.extend_from_slice(block);
    }
    image
}

/// The most that an image of `size` bytes of memory takes.
pub(super) fn largest(size: usize) -> usize {
    12 + size.div_ceil(BLOCK) * (BLOCK + 4)
}

/// The memory of an image that is sound, and no larger than `limit`.
pub(super) fn spread(image: &[u8], limit: usize) -> Result<(Vec<u8>, Landmarks), String> {
    let unsound = || "it is damaged: its image of the module's memory makes no sense".to_owned();
    let (header, blocks) = image.split_first_chunk::<12>().ok_or_else(unsound)?;
    let [count, first, second] = [0, 1, 2].map(|word| i32::from_le_bytes(header.as_chunks().0[word]));
    let count = usize::try_from(count).map_err(|_| unsound())?;
    if count > limit / BLOCK {
        return Err(format!("its module had more memory than the limit of {} MiB", limit >> 20));
    }
    let mut memory = vec![0; count * BLOCK];
    for entry in blocks.chunks(4 + BLOCK) {
        let (number, block) =
            entry.split_first_chunk().filter(|(_, it)| it.len() == BLOCK).ok_or_else(unsound)?;
        let place = memory.as_chunks_mut::<BLOCK>().0.get_mut(u32::from_le_bytes(*number) as usize);
        place.ok_or_else(unsound)?.copy_from_slice(block);
    }
    Ok((memory, [first, second]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_image_leaves_out_empty_blocks_and_is_checked_when_it_is_spread() {
        let mut memory = vec![0; 16 * BLOCK];
        memory[5 * BLOCK - 1] = 9;
        let image = take(&memory, [3, -4]);
        assert_eq!(image.len(), largest(BLOCK));
        assert_eq!(spread(&image, memory.len()), Ok((memory, [3, -4])));

        assert!(spread(&image, 15 * BLOCK).unwrap_err().contains("more memory"));
        assert!(spread(&image[..image.len() - 1], usize::MAX).is_err());
        let shrunk = [&4i32.to_le_bytes(), &image[4..]].concat();
        assert!(spread(&shrunk, usize::MAX).is_err());
    }
}
