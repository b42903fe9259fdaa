//! WAV and Ogg Vorbis files, down to their samples. No header may make a decoder take much memory.

#![no_main]

use harena_fuzz::seeds;
use harena_sound::{MAX_SAMPLE_BYTES, Sample};
use symphonia::core::checksum::Crc32;
use symphonia::core::io::Monitor;

/// The size of an Ogg page's header, whose last byte counts the lengths that follow.
const HEADER: usize = 27;

libfuzzer_sys::fuzz_target!(init: start(), |bytes: &[u8]| {
    let mut bytes = bytes.to_vec();
    mend_checksums(&mut bytes);
    if let Ok(sample) = Sample::decode("fuzz", bytes) {
        assert!(sample.rate() > 0 && sample.bytes() <= 2 * MAX_SAMPLE_BYTES);
    }
});

fn start() {
    seeds::plant(|| [seeds::installed("sound", ".ogg", 6), seeds::installed("sound", ".wav", 6)].concat());
    harena_fuzz::allow_caught_panics();
}

/// Without this, no change to an Ogg page would get past its checksum.
fn mend_checksums(mut rest: &mut [u8]) {
    while let Some(&count) = rest.get(HEADER - 1).filter(|_| rest.starts_with(b"OggS")) {
        let lengths = rest.iter().skip(HEADER).take(count.into()).map(|&length| 1 + usize::from(length));
        let size = HEADER + lengths.sum::<usize>();
        let Some(page) = rest.split_off_mut(..size) else { return };
        page[22..26].fill(0);
        let mut sum = Crc32::new(0);
        sum.process_buf_bytes(page);
        page[22..26].copy_from_slice(&sum.crc().to_le_bytes());
    }
}
