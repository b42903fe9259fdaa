//! Ogg Vorbis files that are real, and ones that are built to be costly.

use symphonia::core::checksum::Crc32;
use symphonia::core::io::Monitor;

use super::installed;
use crate::decoder::Decoder;
use crate::{MAX_MUSIC_BYTES, Sample};

const IDENTIFICATION: &[u8] = b"\x01vorbis\0\0\0\0\x01\x22\x56\0\0\0\0\0\0\0\0\0\0\0\0\0\0\xb8\x01";

/// Pages that hold one packet.
fn pages(serial: u8, packet: &[u8]) -> Vec<u8> {
    let mut lengths = vec![255; packet.len() / 255];
    lengths.push((packet.len() % 255) as u8);
    let mut bodies = packet.chunks(255 * 255);
    let page = |table: &[u8]| {
        let header = [&b"OggS"[..], &[0; 10], &[serial], &[0; 11], &[table.len() as u8]].concat();
        let mut page = [&header, table, bodies.next().unwrap_or_default()].concat();
        let mut sum = Crc32::new(0);
        sum.process_buf_bytes(&page);
        page[22..26].copy_from_slice(&sum.crc().to_le_bytes());
        page
    };
    lengths.chunks(255).flat_map(page).collect()
}

/// A setup header of `count` codebooks, each of which makes the codec take 280 MiB for 21 bytes.
fn greedy_setup(count: u32) -> Vec<u8> {
    let book = [
        (0x56_4342, 24),
        (32, 16),
        (1 << 17, 24),
        (1, 1),
        (16, 5),
        (1 << 17, 18),
        (1, 4),
        (1, 32),
        (1, 32),
        (0, 6),
    ];
    let fields = [vec![(count - 1, 8)], book.repeat(count as usize)].concat();
    let bits: Vec<_> =
        fields.iter().flat_map(|&(value, bits)| (0..bits).map(move |bit| (value >> bit & 1) as u8)).collect();
    let bytes = bits.chunks(8).map(|bits| bits.iter().rev().fold(0, |byte, bit| byte << 1 | bit));
    b"\x05vorbis".iter().copied().chain(bytes).collect()
}

/// Why `bytes` is refused. That must take no more memory than a copy of them, and a little.
fn refusal(bytes: Vec<u8>) -> String {
    let (size, mut error) = (bytes.len() as u64, String::new());
    let heap =
        allocation_counter::measure(|| error = Sample::decode("a.ogg", bytes).unwrap_err().to_string());
    assert!(heap.bytes_max < size + 100_000, "{heap:?}");
    error
}

#[test]
fn a_small_header_that_asks_for_gigabytes_is_refused_before_they_are_taken() {
    let file = [pages(1, IDENTIFICATION), pages(1, b"\x03vorbis"), pages(1, &greedy_setup(16))].concat();
    assert!(file.len() < 500);
    assert_eq!(
        refusal(file),
        "a.ogg: the Vorbis codebooks have 2097152 codes for 67108864 values; the limits are 32768 and 4194304"
    );
}

#[test]
fn tags_and_other_streams_cost_no_memory() {
    let tags = [&b"\x03vorbis\0\0\0\0\xff\xff\xff\xff"[..], &b"\x03\0\0\0a=b".repeat(300_000)].concat();
    let others: Vec<u8> = (2..=255).flat_map(|serial| pages(serial, IDENTIFICATION)).collect();
    let file = [pages(1, IDENTIFICATION), others, pages(1, &tags), pages(1, b"\x05vorbis")].concat();
    assert_eq!(refusal(file), "a.ogg: the Vorbis headers are damaged");
}

#[test]
fn other_codecs_and_endless_packets_are_named() {
    assert_eq!(refusal(pages(1, b"OpusHead")), "a.ogg: the Ogg file holds something other than Vorbis");
    let file = [pages(1, IDENTIFICATION), pages(2, b"").repeat(5000)].concat();
    assert_eq!(refusal(file), "a.ogg: an Ogg packet lies across more than 4096 pages");
}

#[test]
fn the_installed_music_decodes_to_the_lengths_that_ffmpeg_finds() {
    let vfs = installed();
    let lengths = vfs.list("music", ".ogg").into_iter().map(|name| {
        let bytes = vfs.read(&format!("music/{name}")).unwrap();
        let (mut decoder, mut left) = (Decoder::open(&name, bytes, MAX_MUSIC_BYTES).unwrap(), [Vec::new()]);
        while decoder.read(&mut left).unwrap() {}
        left[0].len()
    });
    let mut lengths: Vec<_> = lengths.collect();
    lengths.sort_unstable();
    assert_eq!(lengths, [2_362_863, 2_455_000, 2_455_000, 3_070_236, 3_376_368, 3_685_472, 4_056_991]);
}
