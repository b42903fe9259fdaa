//! Made-up movies, whole and damaged.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::chunks::{JPEG, MONO, STEREO};
use super::*;

fn chunk(kind: u16, argument: u16, body: &[u8]) -> Vec<u8> {
    [&kind.to_le_bytes()[..], &(body.len() as u32).to_le_bytes(), &argument.to_le_bytes(), body].concat()
}

fn start(width: u16, height: u16) -> Vec<u8> {
    let info = [width, height, 8, 4].map(u16::to_le_bytes).concat();
    [b"\x84\x10\xff\xff\xff\xff\x0a\x00".to_vec(), chunk(INFO, 0, &info)].concat()
}

/// 16 pixels a side at 10 frames a second. Small square n is grey n * 10, but for square 4, which is
/// 1, 2, 3, 4. Large square n is all of small square n, but for square 4, which is small ones 0 to 3.
fn file(pictures: &[(u16, &[u8])]) -> Vec<u8> {
    let small = (0..4).flat_map(|n| [n * 10, n * 10, n * 10, n * 10, 128, 128]).chain([1, 2, 3, 4, 128, 128]);
    let book: Vec<u8> = small.chain((0..4).flat_map(|n| [n; 4])).chain(0..4).collect();
    let pictures = pictures.iter().flat_map(|(argument, body)| chunk(PICTURE, *argument, body));
    [start(16, 16), chunk(CODEBOOK, 0x0505, &book), pictures.collect()].concat()
}

fn flat(square: u8) -> [u8; 6] {
    [0, 0xAA, square, square, square, square]
}

fn grey(movie: &Movie, x: usize, y: usize) -> u8 {
    movie.rgba()[(y * 16 + x) * 4]
}

#[test]
fn blocks_come_from_the_codebook_at_three_sizes() {
    // A large square doubled; a split into one large square, four small, and two kept; two more kept.
    let movie = Movie::open("m", file(&[(0, &[0, 0b10_11_10_11, 4, 4, 4, 1, 2, 3])])).unwrap();
    let row = |y| (0..16).map(|x| grey(&movie, x, y)).collect::<Vec<_>>();
    assert_eq!(row(0), [0, 0, 0, 0, 10, 10, 10, 10, 0, 0, 10, 10, 1, 2, 10, 10]);
    assert_eq!(row(3), [0, 0, 0, 0, 10, 10, 10, 10, 20, 20, 30, 30, 20, 20, 30, 30]);
    assert_eq!(row(4), [20, 20, 20, 20, 30, 30, 30, 30, 0, 0, 0, 0, 0, 0, 0, 0]);
}

#[test]
fn a_moved_block_is_from_the_last_picture_and_a_kept_one_from_that_before() {
    // The first block comes from 8 to the right, the second from outside, and the rest are kept.
    let moves = [0, 0b01_01_00_00, 0x28, 0x08];
    let pictures = [(0, &flat(1)[..]), (0, &[0, 0xAA, 2, 3, 2, 2]), (0xFE00, &moves)];
    let mut movie = Movie::open("m", file(&pictures)).unwrap();
    assert_eq!([(); 3].map(|()| movie.next_frame()), [Ok(true), Ok(true), Ok(false)]);
    assert_eq!([(0, 0), (8, 0), (0, 8)].map(|(x, y)| grey(&movie, x, y)), [30, 10, 10]);
}

#[test]
fn colours_are_those_of_jpeg() {
    let book = chunk(CODEBOOK, 0x0101, &[76, 76, 76, 76, 85, 255, 0, 0, 0, 0]);
    let movie = Movie::open("m", [start(16, 16), book, chunk(PICTURE, 0, &flat(0))].concat()).unwrap();
    assert_eq!(movie.rgba()[..4], [254, 0, 0, 255]);
}

#[test]
fn sound_steps_by_squares_from_where_each_chunk_starts() {
    let sound = [chunk(MONO, 1000, &[3, 0x82]), chunk(STEREO, 0x7F01, &[127, 0x81])].concat();
    let mut track = Movie::open("m", [file(&[(0, &flat(0))]), sound].concat()).unwrap().soundtrack();
    let mut values = Vec::new();
    while track.read(&mut values) {}
    assert_eq!(values, [1009, 1009, 1005, 1005, 32_767, 255]);
}

#[test]
fn a_loop_keeps_time_waits_while_unseen_and_tells_of_damage_once() {
    let mut movie =
        Movie::open("m", file(&[(0, &flat(1)), (0, &flat(2)), (0, &flat(3)), (0, &flat(0)[..4])])).unwrap();
    let mut show = |time| (movie.loop_to(time).map_err(|error| error.to_string()), grey(&movie, 0, 0));
    assert_eq!(show(5000), (Ok(false), 10));
    assert_eq!(show(5099), (Ok(false), 10));
    assert_eq!(show(5100), (Ok(true), 20));
    assert_eq!(show(90_000), (Ok(false), 20));
    assert_eq!(show(90_100), (Ok(true), 30));
    assert_eq!(show(90_200), (Err("m: frame 4: the picture is incomplete".to_owned()), 10));
    assert_eq!([90_300, 90_400, 90_500].map(show), [(Ok(true), 20), (Ok(true), 30), (Ok(true), 10)]);
}

#[test]
fn errors_name_the_file_and_the_cause() {
    let whole = file(&[(0, &flat(1))]);
    for (bytes, cause) in [
        (b"RIFF....AVI ".to_vec(), "not a RoQ file"),
        (whole[..8].to_vec(), "the file holds no pictures"),
        (start(16, 16), "the file holds no pictures"),
        (start(65_520, 16), "it is 65520x16; each side must be a multiple of 16, up to 2048"),
        (start(16, 20), "it is 16x20; each side must be a multiple of 16, up to 2048"),
        (whole[..whole.len() - 1].to_vec(), "frame 1: the file is cut short"),
        ([start(16, 16), chunk(7, 0, &[])].concat(), "frame 1: a chunk is of the unknown kind 0x0007"),
        ([start(16, 16), chunk(CODEBOOK, 0, &[0; 9])].concat(), "frame 1: a codebook is too short"),
        ([start(16, 16), chunk(JPEG, 0, &[]).repeat(999)].concat(), "frame 1: 256 chunks hold no picture"),
    ] {
        assert_eq!(Movie::open("a.roq", bytes).err().unwrap().to_string(), format!("a.roq: {cause}"));
    }
}

#[test]
fn a_name_gets_the_usual_folder_and_extension() {
    assert_eq!(["logo", "end.RoQ", "a.b\\c"].map(path), ["video/logo.roq", "video/end.RoQ", "a.b\\c.roq"]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..ProptestConfig::default() })]

    #[test]
    fn any_codes_give_a_whole_picture(argument: u16, body in prop::collection::vec(any::<u8>(), 72)) {
        let mut movie = Movie::open("m", file(&[(0, &flat(1)), (argument, &body)])).unwrap();
        prop_assert_eq!(movie.next_frame(), Ok(true));
        prop_assert!(movie.rgba().chunks(4).all(|pixel| pixel[0] <= 30 && pixel[3] == 255));
    }
}
