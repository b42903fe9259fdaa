//! The settings of the picture, and the commands that describe it.

mod recovery;

use glam::UVec2;
use harena_client::Key;
use harena_console::{ModuleKind, Rights};
use harena_vm::host::Phase;
use image::RgbImage;

use crate::desk::Desk;
use crate::home::Home;
use crate::{legacy, pictures};

const SMALL: &str = "+set r_customwidth 320 +set r_customheight 240";

/// A game in which these modules are OpenArena's, and the rest stock.
fn with_old(modules: &[&str], arguments: &str) -> Desk {
    let add = |home: Home, name: &&str| home.with(&format!("mod/vm/{name}.wasm"), legacy::openarena(name));
    Desk::start(modules.iter().fold(Home::default(), add), &format!("+set fs_game mod {SMALL} {arguments}"))
}

fn ask(desk: &mut Desk, command: &str) -> String {
    let start = desk.console().len();
    desk.operate(command);
    desk.console().split_off(start)
}

/// A row of `gfxinfo`.
fn info(desk: &mut Desk, name: &str) -> String {
    let answer = ask(desk, "gfxinfo");
    answer
        .lines()
        .find_map(|line| line.strip_prefix(name))
        .unwrap_or_else(|| panic!("{answer}"))
        .trim()
        .to_owned()
}

/// The share of pixels that differ at all.
fn changed(a: &RgbImage, b: &RgbImage) -> f32 {
    a.pixels().zip(b.pixels()).filter(|(a, b)| a != b).count() as f32 / a.pixels().len() as f32
}

#[test]
fn each_cvar_changes_the_picture_at_once_and_changes_it_back() {
    let mut desk = Desk::start(Home::default(), "+set con_notifytime 0 +devmap oa_dm1");
    desk.wait_for(Phase::Playing);
    desk.operate("cg_draw2D 0; cg_drawGun 0; r_bloom_threshold 0.1; setviewpos -560 768 30 0");
    desk.run_for(1500);
    // A demo would stand still, but this does nearly.
    desk.operate("timescale 0.01");
    let plain = desk.picture();
    desk.take_console();

    for setting in [
        "r_gamma 1.5",
        "r_greyscale 1",
        "r_textureMode gl_nearest",
        "r_ext_texture_filter_anisotropic 1",
        "r_renderScale 0.5",
        "r_bloom 1",
        "r_stereoEnabled 1",
        "r_anaglyphMode 1",
        "r_showtris 1",
        "r_lightmap 1",
    ] {
        desk.operate(setting);
        let share = changed(&plain, &desk.picture());
        desk.operate(&format!("reset {}", setting.split(' ').next().unwrap()));
        let noise = changed(&plain, &desk.picture());

        assert!(share > 0.1 && share > 3.0 * noise, "{setting}: {share} against {noise}");
    }
    assert!(!desk.console().contains("WARNING"), "{}", desk.console());
}

#[test]
fn a_size_and_samples_wait_for_vid_restart_and_what_cannot_be_done_is_explained() {
    let mut desk = Desk::start(Home::default(), "");
    desk.operate("r_mode 11; r_ext_multisample 5");
    assert_eq!(desk.picture().dimensions(), (320, 240));

    let said = ask(&mut desk, "vid_restart; r_textureMode sharp");

    assert_eq!(desk.picture().dimensions(), (856, 480));
    assert!(info(&mut desk, "Samples").starts_with("4 of [1,"));
    assert!(said.contains("4, not 5") && said.contains("r_textureMode is none of GL_NEAREST,"), "{said}");
    assert_eq!(desk.console().matches("WARNING").count(), 2, "{}", desk.console());
    assert!(ask(&mut desk, "modelist").contains("Mode 11: 856x480"));
}

#[test]
fn a_module_gets_no_more_than_the_desktop_and_cannot_destroy_the_device() {
    let mut desk = Desk::start(Home::default(), "");
    let greed =
        "r_customwidth 99999; r_customheight 99999; r_ext_multisample 99; r_renderScale 99; vid_restart";

    desk.engine.common.queue(&format!("{greed}; vid_crash; imagelist"), Rights::Module(ModuleKind::Ui));
    desk.run_for(100);

    assert_eq!(info(&mut desk, "Screen"), "1920x1080 off screen");
    assert_eq!(desk.console().matches(" is not for ").count(), 2, "{}", desk.console());

    // The player may have a larger screen, but not all the rest as well.
    desk.operate("r_mode -1; r_customwidth 7680; r_customheight 4320; vid_restart");
    assert_eq!(info(&mut desk, "Render scale"), "1");
    assert!(
        info(&mut desk, "Samples").starts_with("1 of") && info(&mut desk, "Fallback").contains("1024 MiB")
    );
}

#[test]
fn the_lists_name_what_is_loaded_and_the_views_for_mappers_need_cheats() {
    let mut desk = Desk::start(Home::default(), "+set r_picmip 4 +map oa_dm1");
    desk.wait_for(Phase::Playing);
    desk.run_for(200);

    let lists = [
        ("shaderlist", "textures/"),
        ("imagelist", "gfx/2d/bigchars"),
        ("modellist", "rocket.md3"),
        ("skinlist", "sarge"),
    ];
    for (command, entry) in lists {
        assert!(ask(&mut desk, command).contains(entry), "{command}");
    }
    for cvar in ["r_speeds", "r_showtris", "r_lockpvs", "r_novis", "r_lightmap"] {
        assert!(ask(&mut desk, &format!("{cvar} 1")).contains("cheat protected"), "{cvar}");
    }
}

#[test]
fn r_speeds_shows_what_r_novis_and_r_lockpvs_do() {
    let mut desk = Desk::start(Home::default(), "+set r_picmip 4 +devmap oa_dm1");
    desk.wait_for(Phase::Playing);
    let mut surfaces_after = |commands: &str| {
        desk.operate(commands);
        desk.run_for(1000);
        let said = ask(&mut desk, "r_speeds 1");
        desk.operate("r_speeds 0");
        let before = said.split_once(" surfaces").unwrap_or_else(|| panic!("{said}")).0;
        before.rsplit(' ').next().unwrap().parse::<u32>().unwrap()
    };

    surfaces_after("r_nocull 1; r_drawentities 0; setviewpos -560 768 30 0");
    let locked = surfaces_after("r_lockpvs 1; wait 4; setviewpos 0 768 30 0");
    let moved = surfaces_after("r_lockpvs 0");
    let all = surfaces_after("r_novis 1");

    assert!(locked != moved && all > locked.max(moved) * 3 / 2, "{locked} {moved} {all}");
}

#[test]
fn an_old_menu_fills_the_window_all_the_while_that_its_edge_is_dragged() {
    let [mut desk, mut untouched] = [(); 2].map(|()| with_old(&["ui"], ""));

    for width in (360..=960).step_by(40) {
        desk.engine.client.resize(UVec2::new(width, 240));
        desk.run_for(50);
        untouched.run_for(50);
    }
    desk.engine.client.resize(UVec2::ZERO);

    let wide = desk.picture();
    let squeezed = RgbImage::from_fn(320, 240, |x, y| wide[(3 * x + 1, y)]);
    let difference = pictures::difference(&untouched.picture(), &squeezed);
    assert!(difference < 0.02, "{difference}");
    desk.run_for(2000);
    assert_eq!(desk.console().matches("Running vm/ui.wasm").count(), 2);
}

#[test]
fn the_console_can_be_read_whatever_has_become_of_its_font() {
    let tga = |side: u16, pixel: [u8; 4]| {
        let [low, high] = side.to_le_bytes();
        [
            &[0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, low, high, low, high, 32, 8][..],
            &pixel.repeat(usize::from(side).pow(2)),
        ]
        .concat()
    };
    let damages = [
        ("gfx/2d/bigchars.tga", b"not an image".to_vec()),
        ("gfx/2d/bigchars.tga", tga(256, [0; 4])),
        ("gfx/2d/bigchars.tga", tga(1, [255; 4])),
        ("scripts/zz.shader", b"gfx/2d/bigchars { { map nothing } }".to_vec()),
    ];
    for (file, bytes) in damages {
        let mut desk = Desk::start(Home::default().with(&format!("baseoa/{file}"), bytes), "");
        desk.tap(Key::CONSOLE);
        desk.run_for(500);
        let [first, second] = ["WWWWWWWW", "........"].map(|text| {
            desk.operate(&format!("clear; echo {text}"));
            desk.picture().pixels().filter(|pixel| pixel.0.iter().all(|&channel| channel > 200)).count()
        });

        assert!(first > second + 50, "{file}: {first} {second}\n{}", desk.console());
    }
}

#[test]
fn a_modules_shader_whose_script_lacks_an_image_is_reported_with_its_line() {
    let home = Home::default().with("baseoa/scripts/a.shader", "\nlevelshots/oa_dm1 { { map lost.tga } }");
    let mut desk = Desk::start(home, "+devmap oa_dm1");
    desk.wait_for(Phase::Playing);
    let said = desk.console();
    assert!(said.contains("WARNING: scripts/a.shader: line 2: lost.tga: not found"), "{said}");
}
