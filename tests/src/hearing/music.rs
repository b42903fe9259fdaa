//! Music, volumes and the commands for sound.

use harena_console::{ModuleKind, Rights};
use harena_vm::host::Phase;

use super::{listen, peak, steady};
use crate::desk::Desk;
use crate::home::Home;

fn desk() -> Desk {
    let home = Home::default()
        .with("baseoa/music/intro.wav", steady(20, 250))
        .with("baseoa/music/loop.wav", steady(40, 100))
        .with("baseoa/music/broken.ogg", "OggS, or so it says at the start");
    Desk::start(home, "+set s_volume 1 +set s_musicvolume 1")
}

/// The level after a tenth of a second, in percent of full scale.
fn level(desk: &mut Desk) -> i32 {
    (listen(desk, 100).last().unwrap()[0] * 100.0).round() as i32
}

#[test]
fn music_runs_from_its_intro_into_its_loop_until_it_is_stopped() {
    let mut desk = desk();
    for stop in ["stopmusic", "s_stop", "music \"\""] {
        desk.operate("music music/intro music/loop.ogg");
        assert_eq!([(); 7].map(|()| level(&mut desk)), [20, 20, 40, 40, 40, 40, 40]);
        desk.operate(stop);
        assert_eq!(level(&mut desk), 0, "{stop}");
    }
}

#[test]
fn the_volumes_multiply_and_the_window_mutes_only_when_asked_to() {
    let mut desk = desk();
    desk.operate("music music/loop; s_volume 0.5; s_musicvolume 0.5");
    for (cvar, focused, minimized) in
        [("s_muteWhenUnfocused", false, false), ("s_muteWhenMinimized", true, true)]
    {
        desk.engine.client.set_attention(focused, minimized);
        assert_eq!(level(&mut desk), 10);
        desk.operate(&format!("{cvar} 1"));
        assert_eq!(level(&mut desk), 0);
        desk.engine.client.set_attention(true, false);
        assert_eq!(level(&mut desk), 10);
    }
}

#[test]
fn missing_or_damaged_music_is_named_and_an_intro_plays_all_the_same() {
    let mut desk = desk();
    desk.operate("music music/broken; play music/broken; music music/intro music/none");
    let said = desk.console();
    assert!(said.contains("music/broken.ogg: the Ogg page at byte 0 is damaged"), "{said}");
    assert!(said.contains("play: music/broken cannot be played"), "{said}");
    assert!(said.contains("music/none: the music is not found"), "{said}");
    assert_eq!([(); 3].map(|()| level(&mut desk)), [20, 20, 0]);
}

#[test]
fn the_console_tells_what_is_loaded_and_what_plays() {
    let mut desk = desk();
    desk.operate("play music/intro.wav; music music/OA01.wav; s_list; s_info");
    let said = desk.console();
    for line in ["0.25   8000  mono        4  music/intro.wav", "Voices: 1 of 128", "Music: music/OA01.ogg"] {
        assert!(said.contains(line), "{said}");
    }
}

#[test]
fn a_map_plays_its_music_again_after_snd_restart_and_not_after_the_match() {
    let mut desk = Desk::on_map("oa_minia");
    for command in ["s_info", "snd_restart; wait 40; s_info"] {
        desk.operate(command);
        assert!(peak(&listen(&mut desk, 1000)) > 0.01);
        assert!(desk.take_console().to_lowercase().contains("music: music/"), "{command}");
    }
    desk.operate("disconnect");
    assert_eq!(peak(&listen(&mut desk, 100)[500..]), 0.0);
}

#[test]
fn a_module_plays_one_file_at_a_time_and_gets_no_list() {
    let mut desk = desk();
    desk.engine.common.queue("play music/intro music/loop; s_list", Rights::Module(ModuleKind::Ui));
    desk.run_for(50);
    let said = desk.console();
    assert!(said.contains("play takes one file from the ui module"), "{said}");
    assert!(said.contains("s_list is not for the ui module"), "{said}");
}

#[test]
fn a_file_that_has_failed_is_not_read_again_under_any_name_until_a_restart() {
    let mut desk = desk();
    for command in ["play", "music"].repeat(2) {
        desk.operate(&format!(
            "{command} music/broken; {command} MUSIC/broken.ogg; {command} music/broken.x"
        ));
        let said = desk.take_console();
        assert_eq!(said.matches("is damaged").count(), 1, "{said}");
        desk.operate("snd_restart");
    }
}

#[test]
fn a_cgame_that_has_just_started_cannot_restart_the_sound() {
    let mut desk = Desk::start(Home::default().with("baseoa/beep.wav", steady(9, 9)), "+devmap oa_dm1");
    desk.wait_for(Phase::Playing);
    desk.operate("play beep.wav");
    desk.engine.common.queue("snd_restart", Rights::Module(ModuleKind::Cgame));
    desk.run_for(25);
    desk.operate("s_list");
    assert!(desk.console().contains("  beep.wav"), "{}", desk.console());
}
