//! Files read back as a player would, by each kind of index.

use glam::UVec2;

use super::*;

const FORMAT: Format = Format { size: UVec2::new(3, 2), rate: 25_000, is_jpeg: true };

/// A disk of a given size.
struct Small<'a>(&'a mut Vec<u8>, usize);

impl Disk for Small<'_> {
    fn write_at(&mut self, offset: u64, bytes: &[u8]) -> io::Result<()> {
        let (start, end) = (offset as usize, self.1.min(offset as usize + bytes.len()));
        assert!(start <= self.0.len(), "a hole would be left");
        self.0.resize(end.max(self.0.len()), 0);
        self.0[start..end].copy_from_slice(&bytes[..end - start]);
        if end - start == bytes.len() { Ok(()) } else { Err(io::ErrorKind::StorageFull.into()) }
    }

    fn cut_at(&mut self, offset: u64) -> io::Result<()> {
        self.0.truncate(offset as usize);
        Ok(())
    }
}

fn image(number: usize) -> Vec<u8> {
    vec![number as u8; 300 + number % 3]
}

/// A file of up to 100 frames, in segments of about 40 kB, and how many frames it is said to have.
fn film(room: usize) -> (Vec<u8>, usize) {
    let mut file = Vec::new();
    let mut avi = Avi { segment_bytes: 40_000, ..Avi::new(Small(&mut file, room), FORMAT) };
    let outcome = (0..100).try_for_each(|number| avi.add(&image(number), &[number as u8; 800]));
    assert!(outcome.is_ok() || outcome.is_err_and(|error| is_lack_of_room(&error)));
    let frames = avi.finish().unwrap();
    (file, frames as usize)
}

fn word(bytes: &[u8], at: usize) -> usize {
    u32::from_le_bytes(*bytes[at..].first_chunk().unwrap()) as usize
}

/// Every chunk in `bytes`, with those in lists. They must fill it exactly.
fn chunks<'a>(mut bytes: &'a [u8], found: &mut Vec<(&'a [u8], &'a [u8])>) {
    while !bytes.is_empty() {
        let (id, body) = (&bytes[..4], &bytes[8..][..word(bytes, 4)]);
        found.push((id, body));
        if id == b"RIFF" || id == b"LIST" {
            chunks(&body[4..], found);
        }
        bytes = &bytes[8 + body.len().next_multiple_of(2)..];
    }
}

fn assert_is_whole(file: &[u8], frames: usize) {
    let mut found = Vec::new();
    chunks(file, &mut found);
    let all = |id: &[u8]| found.iter().filter(|it| it.0 == id).map(|it| it.1).collect::<Vec<_>>();
    assert_eq!(all(b"00dc"), (0..frames).map(image).collect::<Vec<_>>());
    assert_eq!([0, 1].map(|stream| word(all(b"strh")[stream], 32)), [frames, frames * 200]);

    for (top, id) in all(b"indx").into_iter().zip([b"00dc", b"01wb"]) {
        let indexes =
            top[24..].chunks(16).take(word(top, 4)).map(|row| &file[word(row, 0)..][..word(row, 8)]);
        let bodies = indexes.flat_map(|index| {
            index[32..].chunks(8).map(|row| &file[word(index, 20) + word(row, 0)..][..word(row, 4)])
        });
        assert_eq!(bodies.collect::<Vec<_>>(), all(id));
    }
    let frames_list = &file[FORMAT.header_size() as usize - 4..];
    assert_eq!(all(b"idx1")[0].len(), word(all(b"avih")[0], 16) * 32);
    for row in all(b"idx1")[0].chunks(16) {
        assert_eq!(frames_list[word(row, 8)..][..8], [&row[..4], &row[12..]].concat());
    }
}

#[test]
fn a_long_film_is_one_file_of_several_segments() {
    let (file, frames) = film(usize::MAX);
    assert_eq!((frames, file.windows(4).filter(|it| it == b"AVIX").count()), (100, 3));
    assert_is_whole(&file, frames);
}

#[test]
fn a_full_disk_costs_only_the_last_few_frames() {
    for room in (0..150_000).step_by(503) {
        let (file, frames) = film(room);
        assert!(room - file.len() < 6000 || room < 36_000, "{frames} frames in {room} bytes");
        if frames > 0 {
            assert_is_whole(&file, frames);
        }
    }
}

#[test]
fn an_uncompressed_frame_is_as_windows_has_it() {
    let rgb: Vec<u8> = (1..=18).collect();
    assert_eq!(
        FORMAT.bitmap(&rgb),
        [12, 11, 10, 15, 14, 13, 18, 17, 16, 0, 0, 0, 3, 2, 1, 6, 5, 4, 9, 8, 7, 0, 0, 0]
    );
}
