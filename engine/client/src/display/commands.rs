//! The commands about the screen.

use glam::UVec2;
use harena_console::Command;
use harena_renderer::{Mipmaps, PictureFormat, Renderer, StereoLayout};
use harena_vm::host::Phase;

use super::trial;
use crate::Client;
use crate::client::Shared;
use crate::commands::{Run, change_game, is_players, would_loop};
use crate::screenshot::Screenshot;
use crate::settings::MODES;

const MAX_SCREENSHOTS: usize = 8;

pub(crate) const COMMANDS: &[(&str, &str, Run)] = &[
    ("screenshot", "Save the screen as TGA", shoot),
    ("screenshotJPEG", "Save the screen as JPEG", shoot),
    ("screenshotPNG", "Save the screen as PNG", shoot),
    ("vid_restart", "Apply the video settings, and load cgame and ui again", restart_video),
    (
        "vid_try",
        "Change video settings for 15 seconds: vid_try <cvar> <value> [cvar value ...]",
        trial::begin,
    ),
    ("vid_keep", "Keep the video settings that vid_try has set", trial::keep),
    ("vid_revert", "Take back the video settings that vid_try has set", trial::revert),
    ("vid_crash", "Destroy the graphics device, to try out the recovery", destroy_device),
    ("gfxinfo", "Show the graphics device and the settings in effect", describe),
    ("modelist", "List the sizes that r_mode stands for", list_modes),
    ("shaderlist", "List the shaders that are loaded", |client, common, command| {
        list(client, common, command, Renderer::shader_list)
    }),
    ("imagelist", "List the images that are loaded", |client, common, command| {
        list(client, common, command, Renderer::image_list)
    }),
    ("modellist", "List the models that are loaded", |client, common, command| {
        list(client, common, command, Renderer::model_list)
    }),
    ("skinlist", "List the skins that are loaded", |client, common, command| {
        list(client, common, command, Renderer::skin_list)
    }),
];

fn shoot(client: &mut Client, common: &mut Shared, Command { args, rights }: &Command) {
    let format = match args.name().to_ascii_lowercase().as_str() {
        "screenshotjpeg" => PictureFormat::Jpeg,
        "screenshotpng" => PictureFormat::Png,
        _ => PictureFormat::Tga,
    };
    let name = Some(args.get(1)).filter(|name| *name != "silent").unwrap_or_default();
    let screenshot = Screenshot {
        name: name.to_owned(),
        format,
        rights: *rights,
        files: client.files_for(common, *rights),
    };
    match client.stage.screenshots.len() {
        ..MAX_SCREENSHOTS => client.stage.screenshots.push(screenshot),
        _ => common.warn(format_args!("a frame gives {MAX_SCREENSHOTS} screenshots at most")),
    }
}

fn restart_video(client: &mut Client, common: &mut Shared, command: &Command) {
    if would_loop(client, command) {
        return;
    }
    // This is how the menus of mods change to another mod.
    if client.phase() == Phase::Disconnected && common.wants_other_game() {
        change_game(client, common);
    }
    client.unlatch_video(common);
    client.restart_media(common);
    client.modules.forgive();
}

fn destroy_device(client: &mut Client, common: &mut Shared, command: &Command) {
    if is_players(common, command) {
        client.stage.renderer.destroy_device();
    }
}

fn describe(client: &mut Client, common: &mut Shared, _: &Command) {
    let renderer = &client.stage.renderer;
    let (device, (display, shortfalls)) = (renderer.abilities(), renderer.display());
    let (video, desktop) = (client.video(common), &client.stage.desktop);
    let on = |is_on| if is_on { "on" } else { "off" };
    let place = match (client.screen.has_window, video.fullscreen) {
        (false, _) => "off screen".to_owned(),
        (true, true) => "full screen".to_owned(),
        (true, false) => {
            format!("in a window on a desktop of {}, scaled by {:.2}", by(desktop.size), desktop.scale)
        }
    };
    let mipmaps = match display.filter.mipmaps {
        Mipmaps::Unused => "no",
        Mipmaps::Nearest => "nearest",
        Mipmaps::Blended => "blended",
    };
    let texels = if display.filter.smooth { "smooth" } else { "blocky" };
    let stereo = display.stereo.map_or("off", |stereo| match stereo.layout {
        StereoLayout::SideBySide => "side by side",
        StereoLayout::Anaglyph(_) => "anaglyph",
    });
    let settings = renderer.settings();
    let rows = [
        ("Adapter", device.adapter.clone()),
        ("Driver", device.driver.clone()),
        ("Screen", format!("{} {place}", by(client.screen.size))),
        ("Vsync", on(display.vsync).to_owned()),
        ("Samples", format!("{} of {:?}", display.samples, device.samples)),
        ("Textures", format!("{texels}, {mipmaps} mipmaps, picmip {}", settings.picmip)),
        ("Anisotropy", format!("{} of {}", display.filter.anisotropy, device.max_anisotropy)),
        ("Gamma", format!("{}, overbright bits {}", display.gamma, settings.overbright_bits)),
        ("Render scale", display.scale.to_string()),
        ("Bloom", on(display.bloom.is_some()).to_owned()),
        ("Stereo", stereo.to_owned()),
    ];
    for (name, value) in rows.into_iter().chain(shortfalls.iter().map(|it| ("Fallback", it.clone()))) {
        common.println(format_args!("{name:<13}{value}"));
    }
}

fn list_modes(client: &mut Client, common: &mut Shared, _: &Command) {
    common.println(format_args!("Mode -2: {}, the desktop's size", by(client.stage.desktop.size)));
    common.println("Mode -1: r_customwidth by r_customheight");
    MODES
        .iter()
        .zip(0..)
        .for_each(|(&size, mode)| common.println(format_args!("Mode {mode:2}: {}", by(size))));
}

/// Making a list takes time that no module would be charged for.
fn list(client: &Client, common: &mut Shared, command: &Command, rows: fn(&Renderer) -> Vec<String>) {
    if is_players(common, command) {
        rows(&client.stage.renderer).into_iter().for_each(|row| common.println(row));
    }
}

fn by(size: UVec2) -> String {
    format!("{}x{}", size.x, size.y)
}
