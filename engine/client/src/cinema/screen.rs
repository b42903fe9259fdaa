//! The cinematic that fills the screen: the intro, and the `cinematic` command.

use glam::{UVec2, Vec2};
use harena_common::Common;
use harena_console::{Command, Rights};
use harena_formats::roq;
use harena_scene::Rect;
use harena_vm::Coverage;
use harena_vm::host::{CinematicOptions, CinematicStatus};

use super::{Reel, SCREEN};
use crate::client::{Shared, run_once};
use crate::events::Focus;
use crate::{Client, Input, Key};

const INTRO: &str = "video/idlogo.roq";
/// Quake III's menus count on these staying at their last picture.
const ENDINGS: [&str; 2] = ["video/end.roq", "video/demoend.roq"];

pub(crate) fn play(client: &mut Client, common: &mut Shared, Command { args, .. }: &Command) {
    if args.get(1).is_empty() {
        return common.println("usage: cinematic <file> [1 to hold the last picture | 2 to repeat]");
    }
    let asker = common.buffer.origin();
    let file = roq::path(args.get(1));
    let options = CinematicOptions {
        hold: args.get(2) == "1" || ENDINGS.iter().any(|ending| ending.eq_ignore_ascii_case(&file)),
        looping: args.get(2) == "2",
        ..CinematicOptions::default()
    };
    match Reel::open(&common.vfs, file, options) {
        Ok(reel) => {
            client.leave(common, None);
            if client.modules.coverage != Coverage::Hidden {
                client.modules.close_menu(common, &mut client.stage);
            }
            client.console.make_way();
            client.start_cinematic(reel, Some(asker));
        }
        Err(error) => common.warn(format_args!("cinematic: {error}")),
    }
}

impl Client {
    /// Plays the intro, if it has never been shown and the command line has nothing else to do.
    pub fn offer_intro(&mut self, common: &mut Common) {
        let played = &common.cvars[self.settings.intro_played];
        if played.bool() || !common.buffer.is_empty() || !common.vfs.exists(INTRO) {
            return;
        }
        common.cvars.force("com_introplayed", "1", Rights::Operator).ok();
        match Reel::open(&common.vfs, INTRO.to_owned(), CinematicOptions::default()) {
            Ok(reel) => self.start_cinematic(reel, None),
            Err(error) => common.warn(error),
        }
    }

    /// Whether a cinematic has the screen, in place of the menu.
    pub fn shows_cinematic(&self) -> bool {
        self.stage.cinema.slots[SCREEN].reel.is_some()
    }

    /// Draws the cinematic, and returns whether there is one. It gives way to any match or demo.
    pub(crate) fn show_cinematic(&mut self, common: &mut Common) -> bool {
        if self.stage.connection.is_some() {
            self.stop_cinematic();
        }
        let stage = &mut *self.stage;
        let Some(size) = stage.cinema.slots[SCREEN].reel.as_ref().map(|reel| reel.movie.size()) else {
            return false;
        };
        if stage.cinema.run(common, &mut stage.sound, SCREEN) == CinematicStatus::Ended {
            self.lead_on(common);
            return false;
        }
        let rect = fit(size, stage.renderer.size().as_vec2());
        stage.cinema.draw(&mut stage.renderer, SCREEN, rect);
        true
    }

    /// Returns whether `input` is for the cinematic. Any key skips it, but for those that open the console.
    pub(crate) fn cinematic_takes(&mut self, common: &mut Common, input: Input) -> bool {
        if !self.shows_cinematic() || matches!(self.focus(), Focus::Console | Focus::Prompt) {
            return false;
        }
        match input {
            Input::Press(Key::CONSOLE | Key::SHIFT) => return false,
            Input::Press(Key::ESCAPE) if self.stage.keyboard.down.contains(&Key::SHIFT) => return false,
            // The key that chose it from a menu may still be repeating.
            Input::Press(key) if self.stage.keyboard.down.insert(key) => {
                self.stop_cinematic();
                self.lead_on(common);
            }
            Input::Press(_) | Input::Character(_) | Input::Motion(_) => {}
            _ => return false,
        }
        true
    }

    pub(crate) fn stop_cinematic(&mut self) {
        let stage = &mut *self.stage;
        stage.cinema.close(&mut stage.sound, SCREEN);
    }

    fn start_cinematic(&mut self, reel: Reel, asker: Option<Rights>) {
        self.stage.sound.stop_all();
        self.stage.cinema.slots[SCREEN].reel = Some(reel);
        self.stage.cinema.asker = asker;
    }

    /// A mod's menu leaves in `nextmap` what is to follow a cinematic. What the operator left there is not for
    /// a module to spend.
    fn lead_on(&mut self, common: &mut Common) {
        if let Some(asker) = self.stage.cinema.asker
            && let Some(next) = common.cvars.find("nextmap", Rights::Operator)
            && (asker == Rights::Operator || common.cvars[next].writer() != Rights::Operator)
        {
            run_once(common, next, asker);
        }
    }
}

/// The largest part of the `screen` that has a movie's shape.
fn fit(movie: UVec2, screen: Vec2) -> Rect {
    // Quake III needed sides like these, and stretched them over a screen of 4 by 3.
    let is_stretched = movie.x.is_power_of_two() && movie.y.is_power_of_two();
    let shape = if is_stretched { Vec2::new(4.0, 3.0) } else { movie.as_vec2() };
    let size = shape * (screen / shape).min_element();
    Rect { position: (screen - size) / 2.0, size }
}
