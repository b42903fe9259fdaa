//! The real window's size, and what it shows of the settings.

use glam::UVec2;
use image::RgbImage;

use super::screen::{SIZE, Screen};
use crate::pictures;

/// The open console ends in an orange line across the middle of what is drawn, which so gives its size.
fn drawn_size(picture: &RgbImage) -> Option<UVec2> {
    let is_orange = |x, y| matches!(picture[(x, y)].0, [240..=255, 130..=170, 0..=60]);
    let row = (0..picture.height()).find(|&y| (0..64).all(|x| is_orange(x, y)))?;
    Some(UVec2::new((0..picture.width()).take_while(|&x| is_orange(x, row)).count() as u32, 2 * row))
}

fn comes_to(screen: &mut Screen, size: [u32; 2]) {
    screen.wait_for(&format!("a picture of {size:?}"), |screen| {
        drawn_size(&screen.picture()) == Some(size.into())
    });
}

#[test]
fn the_picture_follows_the_window_through_dragging_full_screen_a_new_mode_and_a_lost_device() {
    let mut screen = Screen::open_with("+set r_mode 0 +toggleconsole", 1.0);
    comes_to(&mut screen, [320, 240]);

    screen.xdotool("search --name Harena windowsize 500 280");
    comes_to(&mut screen, [500, 280]);
    screen.wait_for("the size to be kept", |screen| screen.ask("r_customwidth").contains("\"500"));

    for size in [SIZE, [500, 280]] {
        screen.xdotool("key alt+Return");
        comes_to(&mut screen, size);
    }

    screen.ask("r_mode 1; r_ext_multisample 4; r_swapInterval 1; vid_restart");
    comes_to(&mut screen, [400, 300]);

    screen.ask("vid_crash");
    screen.wait_for("the loss", |screen| screen.console().contains("starting the graphics again"));
    screen.ask("r_mode -2; vid_restart");
    comes_to(&mut screen, SIZE);

    screen.xdotool("type quit");
    screen.xdotool("key Return");
    assert!(screen.exits_cleanly() && !screen.console().contains("ERROR"), "{}", screen.console());
}

#[test]
fn on_a_dense_screen_the_window_is_larger_and_shows_gamma_as_a_screenshot_does() {
    let mut screen = Screen::open_with("+set r_customwidth 320 +set r_customheight 180 +toggleconsole", 2.0);
    comes_to(&mut screen, SIZE);
    let plain = screen.picture();

    screen.ask("r_gamma 2; clear");
    screen.wait_for("a brighter picture", |screen| pictures::difference(&plain, &screen.picture()) > 0.5);
    screen.ask("screenshotPNG bright; wait 4");

    let shot = screen.screenshot("bright");
    assert!(
        pictures::difference(&shot, &screen.picture()) < 0.1 && pictures::difference(&shot, &plain) > 0.5
    );
}
