//! The intro, and the `cinematic` command.

use glam::UVec2;
use harena_app::Launcher;
use harena_client::{Devices, Input, Key};
use harena_console::{ModuleKind, Rights};
use harena_formats::roq::Movie;
use harena_renderer::Target;
use harena_sound::Sound;
use harena_vfs::checksum;
use harena_vm::host::Phase;
use image::imageops::{FilterType, crop_imm, resize};
use image::{DynamicImage, RgbaImage};

use super::{listen, peak};
use crate::desk::Desk;
use crate::home::{self, Home};
use crate::pictures::difference;

fn logo_file() -> Vec<u8> {
    home::installed().read("video/idlogo.roq").unwrap()
}

fn logo() -> Movie {
    Movie::open("logo", logo_file()).unwrap()
}

fn logo_sound() -> Vec<i16> {
    let (mut track, mut values) = (logo().soundtrack(), Vec::new());
    while track.read(&mut values) {}
    values
}

fn is_showing(desk: &Desk) -> bool {
    desk.engine.client.shows_cinematic()
}

#[test]
fn the_logo_decodes_to_the_very_pictures_and_samples_that_ffmpeg_gives() {
    let mut movie = logo();
    let mut sums = vec![checksum(movie.rgba())];
    while movie.next_frame().unwrap() {
        sums.push(checksum(movie.rgba()));
    }
    let pictures: Vec<u8> = sums.iter().flat_map(|sum| sum.to_le_bytes()).collect();
    let sound: Vec<u8> = logo_sound().iter().flat_map(|value| value.to_le_bytes()).collect();
    assert_eq!((sums.len(), checksum(&pictures), checksum(&sound)), (124, 0xFC46_DCAB, 0x0541_DCB7));
}

#[test]
fn a_cinematic_is_seen_in_its_own_shape_and_heard_in_step_and_then_nextmap_runs() {
    let size = UVec2::new(400, 240);
    let mut desk = Desk::start_with(home::runtime(), size, Home::default(), "+set s_volume 1");
    desk.operate("set nextmap \"echo and then\"; cinematic idlogo");
    let heard = listen(&mut desk, 500);
    let picture = desk.picture();

    let played = heard.as_flattened().iter().map(|value| (value * 32_768.0).round() as i16);
    assert!(peak(&heard) > 0.01 && played.eq(logo_sound().into_iter().take(22_050)));
    let mut movie = logo();
    (0..15).for_each(|_| assert!(movie.next_frame().unwrap()));
    let frame = DynamicImage::from(RgbaImage::from_raw(512, 512, movie.rgba().to_vec()).unwrap()).into_rgb8();
    let unlike = difference(
        &crop_imm(&picture, 40, 0, 320, 240).to_image(),
        &resize(&frame, 320, 240, FilterType::Triangle),
    );
    assert!(unlike < 0.02, "{unlike}");
    assert_eq!([38, 42].map(|x| picture[(x, 5)].0), [[0; 3], [255; 3]]);

    desk.run_for(3500);
    assert!(is_showing(&desk) && !desk.console().contains("and then"));
    desk.run_for(200);
    assert!(!is_showing(&desk) && desk.console().contains("and then"));
}

#[test]
fn one_that_holds_or_repeats_stays_until_a_key_or_disconnect() {
    let mut desk = Desk::start(Home::default(), "");
    // The key that starts it is still down.
    desk.input(Input::Press(Key::CTRL));
    desk.operate("cinematic idlogo.RoQ 1");
    desk.input(Input::Press(Key::CTRL));
    desk.input(Input::Release(Key::CTRL));
    assert_eq!(peak(&listen(&mut desk, 5000)[100_000..]), 0.0);
    (0..2).for_each(|_| desk.tap(Key::CONSOLE));
    assert!(is_showing(&desk));
    desk.operate("disconnect");
    assert!(!is_showing(&desk));

    desk.operate("cinematic idlogo 2");
    assert!(peak(&listen(&mut desk, 5000)[100_000..]) > 0.01);
    desk.operate("vid_restart");
    assert!(peak(&listen(&mut desk, 200)[2000..]) > 0.01 && is_showing(&desk));
    desk.tap(Key::CTRL);
    assert!(peak(&listen(&mut desk, 100)[500..]) == 0.0 && !is_showing(&desk));
}

#[test]
fn a_damaged_one_plays_up_to_the_damage_and_a_missing_one_is_named() {
    let cut = logo_file()[..300_000].to_vec();
    let mut desk =
        Desk::start(Home::default().with("baseoa/video/cut.roq", cut), "+cinematic none +cinematic cut");
    desk.run_for(500);
    assert!(is_showing(&desk) && desk.take_console().contains("cinematic: video/none.roq: not found"));
    desk.run_for(2500);
    let said = desk.console();
    assert!(
        !is_showing(&desk) && said.contains("video/cut.roq: frame ") && said.contains("cut short"),
        "{said}"
    );
}

#[test]
fn the_intro_is_for_a_first_start_with_nothing_else_to_do() {
    let home = Home::default();
    for (arguments, shown) in [("+echo busy", false), ("+set name Ana", true), ("", false)] {
        let devices = Devices { target: Target::Offscreen, size: UVec2::splat(64), sound: Sound::silent() };
        let mut engine =
            Launcher::new(home.start(arguments, false).0, home::runtime(), 1).finish(devices).unwrap();
        engine.client.offer_intro(&mut engine.common);
        assert_eq!(engine.client.shows_cinematic(), shown, "{arguments}");
    }
}

#[test]
fn a_match_ends_a_cinematic_and_a_cinematic_ends_a_match() {
    let mut desk = Desk::start(Home::default(), "+cinematic idlogo");
    desk.operate("devmap oa_dm1");
    desk.wait_for(Phase::Playing);
    assert!(!is_showing(&desk));
    desk.operate("cinematic idlogo");
    assert!(is_showing(&desk) && !desk.engine.server.is_running());
}

#[test]
fn a_modules_cinematic_leads_on_to_its_own_nextmap_and_leaves_the_operators_alone() {
    let mut desk = Desk::start(Home::default(), "");
    desk.operate("set nextmap \"echo hers\"");
    for (text, left) in [("", "echo hers"), ("set nextmap \"echo its own\"", "")] {
        desk.engine.common.queue(&format!("{text}; cinematic idlogo"), Rights::Module(ModuleKind::Ui));
        desk.run_for(50);
        assert!(is_showing(&desk));
        desk.tap(Key::CTRL);
        desk.run_for(50);
        assert_eq!(desk.cvar("nextmap"), left);
    }
    assert!(desk.console().contains("its own\n") && !desk.console().contains("hers\n"), "{}", desk.console());
}

#[test]
fn a_module_cannot_cue_rcon_through_nextdemo_or_active_action() {
    let mut desk = Desk::start(Home::default(), "");
    for (cvar, command) in [("nextdemo", "demo none"), ("activeAction", "map oa_dm1")] {
        desk.operate(&format!("set {cvar} \"rcon status; echo the rest\""));
        desk.engine.common.queue(command, Rights::Module(ModuleKind::Ui));
        desk.run_for(1500);
        let said = desk.take_console();
        // A denial is logged only once, but an `rcon` that ran would ask for its password each time.
        assert!(
            said.contains("the rest\n") && !said.to_lowercase().contains("rconpassword"),
            "{cvar}: {said}"
        );
        assert!(cvar != "nextdemo" || said.contains("the ui module may not run rcon"), "{said}");
    }
}
