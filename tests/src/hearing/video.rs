//! A demo written to a video file.

use glam::UVec2;
use harena_client::Key;
use harena_console::{ModuleKind, Rights};
use harena_vm::host::Phase;

use super::steady;
use crate::desk::Desk;
use crate::home::{self, Home};
use crate::pictures::{colors, difference};

const SIZE: UVec2 = UVec2::new(98, 64);

/// The chunks of picture and of sound in a file.
struct Film {
    pictures: Vec<Vec<u8>>,
    sounds: Vec<Vec<u8>>,
}

/// A desk with the demo `turn`, in which the player turns for a second. Its loading screen is magenta.
fn desk() -> Desk {
    let magenta = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 24, 0, 255, 0, 255].to_vec();
    let home = Home::default()
        .with("baseoa/beep.wav", steady(90, 50))
        .with("baseoa/levelshots/oa_dm1.tga", magenta.clone())
        .with("baseoa/levelshots/oa_dm1.jpg", magenta);
    let mut desk =
        Desk::start_with(home::runtime(), SIZE, home, "+set s_volume 1 +set con_notifytime 0 +devmap oa_dm1");
    desk.wait_for(Phase::Playing);
    desk.operate("video; record turn; +left");
    assert!(desk.take_console().contains("video: only a demo can be written to a video"));
    desk.run_for(1000);
    desk.operate("-left; stoprecord; disconnect");
    desk
}

fn film(desk: &Desk, name: &str) -> Film {
    let file = std::fs::read(desk.home.path(&format!("baseoa/videos/{name}.avi")));
    let file = file.unwrap_or_else(|error| panic!("{name}: {error}\n{}", desk.console()));
    let mut rest = &file[file.windows(4).position(|id| id == b"movi").unwrap() + 4..];
    let mut film = Film { pictures: Vec::new(), sounds: Vec::new() };
    while !rest.starts_with(b"ix") {
        let length = u32::from_le_bytes(*rest[4..].first_chunk().unwrap()) as usize;
        if rest.starts_with(b"00") { &mut film.pictures } else { &mut film.sounds }
            .push(rest[8..][..length].to_vec());
        rest = &rest[8 + length.next_multiple_of(2)..];
    }
    film
}

#[test]
fn a_video_is_the_same_on_a_fast_machine_and_a_slow_one_and_replaces_no_other() {
    let mut desk = desk();
    for (frame_time, more) in [(1, ""), (400, "timedemo 1")] {
        desk.operate(&format!("cl_aviFrameRate 15; {more}; demo turn; video turn"));
        while desk.engine.client.phase() != Phase::Disconnected {
            desk.engine.frame(frame_time).unwrap();
        }
    }
    let [fast, slow] = ["turn", "turn-2"].map(|name| film(&desk, name));
    assert!((13..=16).contains(&fast.pictures.len()), "{}", fast.pictures.len());
    assert!(fast.pictures == slow.pictures && fast.sounds == slow.sounds);

    let [first, last] = [0, 12].map(|at| image::load_from_memory(&fast.pictures[at]).unwrap().into_rgb8());
    assert!(first.dimensions() == SIZE.into() && colors(&first) > 50 && difference(&first, &last) > 0.05);
    assert!(desk.console().contains(&format!("Wrote videos/turn-2.avi: {} frames", fast.pictures.len())));
}

#[test]
fn sound_starts_with_the_picture_of_its_frame_at_any_rate() {
    let mut desk = desk();
    desk.operate("cl_aviFrameRate 29.97; cl_aviMotionJpeg 0; demo turn");
    desk.wait_for(Phase::Playing);
    desk.operate("video");
    desk.run_for(225);
    desk.operate("play beep");
    desk.operate("stopvideo");

    let Film { pictures, sounds } = film(&desk, "video0000");
    assert_eq!((pictures.len(), pictures[0].len()), (11, 296 * 64));
    assert_eq!(sounds.concat().len() / 4, 11 * 48_000_000 / 29_970);
    let mean = |sound: &[u8]| {
        sound.as_chunks().0.iter().map(|&it| i32::from(i16::from_le_bytes(it))).sum::<i32>() * 2
            / sound.len() as i32
    };
    assert!(mean(&sounds[9]).abs() < 2000 && mean(&sounds[10][..400]) > 10_000);
}

#[test]
fn a_modules_video_is_charged_to_it_and_never_shows_the_console() {
    let mut desk = desk();
    desk.operate("cl_aviMotionJpeg 0; demo turn");
    desk.wait_for(Phase::Playing);
    let cgame = Rights::Module(ModuleKind::Cgame);
    desk.engine.common.queue("video hidden", cgame);
    desk.run_for(50);
    desk.tap(Key::CONSOLE);
    desk.run_for(100);
    desk.operate("stopvideo; toggleconsole; cl_freezeDemo 1");
    assert_eq!(film(&desk, "hidden").pictures.len(), 2);

    desk.run_for(500);
    desk.engine.common.charge_disk(cgame, (2 << 30) - 300_000).unwrap();
    desk.engine.common.queue("video greedy", cgame);
    desk.run_for(500);
    assert!((3..8).contains(&film(&desk, "greedy").pictures.len()));
    assert!(desk.console().contains("the video ends here"), "{}", desk.console());
}

#[test]
fn the_players_video_outlasts_a_modules_stopvideo_and_shows_nothing_of_a_restart() {
    let mut desk = desk();
    desk.operate(&format!("r_mode -1; r_customwidth {}; r_customheight {}; vid_restart", SIZE.x, SIZE.y));
    desk.operate("cl_aviFrameRate 100; demo turn");
    desk.wait_for(Phase::Playing);
    desk.operate("video mine");
    desk.engine.common.queue("stopvideo", Rights::Module(ModuleKind::Cgame));
    desk.run_for(50);
    desk.operate("vid_restart");
    desk.run_for(500);
    assert!(!desk.console().contains("Wrote videos/"), "{}", desk.console());
    desk.operate("stopvideo");

    let pictures = film(&desk, "mine").pictures;
    assert!(pictures.len() > 6, "{}", pictures.len());
    for (at, picture) in pictures.iter().enumerate() {
        let [red, green, blue] = image::load_from_memory(picture).unwrap().into_rgb8()[(49, 20)].0;
        assert!(red.min(blue).saturating_sub(green) < 60, "picture {at}");
    }
}
