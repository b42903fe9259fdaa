//! The real window, from the menu to a shot fired.

pub(crate) mod screen;
mod shape;

use glam::Vec3;
use screen::Screen;

use crate::menus::visitor::Visitor;
use crate::pictures;

/// A place on oa_dm1, and the yaw, from which a straight walk leads over armour shards.
const BEFORE_THE_ARMOR: &str = "-560 768 30 0";

/// The number after `name` in the line that `printstatus` gives, if the player is in a match.
pub(crate) fn status(screen: &mut Screen, name: &str) -> Option<i32> {
    screen.ask("printstatus").split_whitespace().skip_while(|word| *word != name).nth(1)?.parse().ok()
}

/// Where the eye is, and its yaw.
fn view(screen: &mut Screen) -> (Vec3, f32) {
    let answer = screen.ask("viewpos");
    let line = answer.lines().find(|line| line.contains(") : ")).unwrap_or_else(|| panic!("{answer}"));
    let numbers: Vec<f32> = line.split(['(', ')', ':', ' ']).filter_map(|word| word.parse().ok()).collect();
    (Vec3::from_slice(&numbers), numbers[3])
}

fn type_line(screen: &Screen, line: &str) {
    line.split(' ').for_each(|word| {
        screen.xdotool(&format!("type {word}"));
        screen.xdotool("key space");
    });
    screen.xdotool("key BackSpace Return");
}

#[test]
fn a_player_goes_from_the_menu_into_a_map_walks_picks_up_armor_and_shoots() {
    let mut screen = Screen::open();
    screen.wait_for("the main menu", |screen| pictures::colors(&screen.picture()) > 50);

    screen.press("ESCAPE");
    screen.choose(&["Skirmish"]);
    type_line(&screen, "oa_dm1");
    screen.wait_for("the match", |screen| status(screen, "health").is_some_and(|health| health > 0));
    assert!(screen.ask("status").contains("map: oa_dm1"));
    screen.wait_for("the map", |screen| pictures::colors(&screen.picture()) > 2000);

    // Spawn points and bots are left to chance, so the walk starts from a known place with nobody about.
    screen.xdotool("key grave");
    type_line(&screen, "disconnect; devmap oa_dm1; echo typed");
    screen.wait_for("the typed command", |screen| screen.console().contains("\ntyped\n"));
    screen.wait_for("the second match", |screen| status(screen, "health").is_some_and(|health| health > 0));
    screen.ask(&format!("setviewpos {BEFORE_THE_ARMOR}; wait 60"));
    let (start, yaw) = view(&mut screen);
    let before = screen.picture();
    assert_eq!(status(&mut screen, "armor"), Some(0));

    screen.xdotool("keydown w");
    screen.wait_for("the armor", |screen| status(screen, "armor").is_some_and(|armor| armor > 0));
    screen.wait_for("the walk", |screen| view(screen).0.distance(start) > 200.0);
    screen.xdotool("keyup w");
    screen.wait_for("a new view", |screen| pictures::difference(&before, &screen.picture()) > 0.1);

    // 200 counts at sensitivity 5 and 0.022 degrees a count.
    screen.xdotool("mousemove_relative -- -200 0");
    screen.wait_for("the turn", |screen| view(screen).1 != yaw);
    screen.ask("wait 10");
    assert!(((view(&mut screen).1 - yaw).rem_euclid(360.0) - 22.0).abs() <= 1.0);

    let ammo = status(&mut screen, "ammo").unwrap();
    screen.xdotool("mousedown 1");
    screen.wait_for("the shots", |screen| status(screen, "ammo").is_some_and(|left| left < ammo - 2));
    screen.xdotool("mouseup 1");

    screen.xdotool("key grave");
    type_line(&screen, "quit");
    assert!(screen.exits_cleanly(), "{}", screen.console());
    assert!(screen.console().matches("without sound").count() <= 1 && !screen.console().contains("ERROR"));
}
