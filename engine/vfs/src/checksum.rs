//! The checksum by which peers recognise paks and maps.

use md4::{Digest, Md4};

/// The MD4 digest of `bytes`, with its four little-endian words XORed into one.
pub fn checksum(bytes: &[u8]) -> u32 {
    let digest = Md4::digest(bytes);
    digest.as_chunks().0.iter().fold(0, |sum, word| sum ^ u32::from_le_bytes(*word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_digest_is_folded_into_one_word() {
        // RFC 1320 gives a448017a af21d852 5fc10ae8 7aa6729d for "abc".
        assert_eq!(checksum(b"abc"), 0x7a01_48a4 ^ 0x52d8_21af ^ 0xe80a_c15f ^ 0x9d72_a67a);
    }
}
