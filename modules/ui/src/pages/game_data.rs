//! Fetching OpenArena, or choosing an installed game. The engine asks the player before it does either.

use harena_sdk::graphics::Rect;
use harena_sdk::ui::{self, Phase};

use super::run;
use crate::memory::recall;
use crate::toolkit::{Align, Frame, Input, Layout, theme};
use crate::{Page, Transition, words};

const MOST_FOUND: usize = 3;
const LONGEST_PATH: usize = 1024;
const PANEL_HEIGHT: f32 = 320.0;

/// The two ways to a full game, side by side.
pub struct GameData {
    path: String,
    has_searched: bool,
    has_left_match: bool,
}

impl GameData {
    /// What the page is called.
    pub const TITLE: &str = "Game data";
    /// What leads to it while the built-in arena stands in.
    pub const OFFER: &str = "Get the full game";

    /// The engine looks for installed games once it shows.
    pub fn load() -> Self {
        Self { path: String::new(), has_searched: false, has_left_match: false }
    }

    fn show_folders(&mut self, frame: &mut Frame, mut room: Rect) {
        frame.canvas.text(room.row(26.0), "Use a game that you have", theme::ACTION);
        let found = recall("fs_dataFound");
        let lead = match found.is_empty() {
            true => "Quake III Arena is not in the usual folders of Steam, GOG or ioquake3.",
            false => "Its files are only read, and the choice is remembered.",
        };
        frame.canvas.paragraph(&mut room, lead, theme::BODY);
        room.cut_top(theme::PADDING);
        for (title, number) in found.split_terminator(';').take(MOST_FOUND).zip(1..) {
            if frame.small_button(room.row(theme::ROW), title) {
                run(&format!("usedata {number}"));
            }
        }

        let (button, field) = (room.last_row(theme::ROW), room.last_row(theme::ROW));
        frame.canvas.text(
            room.last_row(20.0),
            "The full path of the folder with baseq3 or baseoa:",
            theme::NOTE,
        );
        let is_typing = frame.is_next_focused();
        frame.text_field(field, "", &mut self.path, |path| path.len() <= LONGEST_PATH);
        let is_entered = is_typing && frame.take(Input::Accept);
        // Windows copies a path with quotes around it.
        let path = self.path.trim().replace('"', "");
        if (frame.small_button(button, "Use this folder") || is_entered) && !path.is_empty() {
            run(&format!("usedata \"{path}\""));
        }
    }
}

impl Page for GameData {
    fn show(&mut self, frame: &mut Frame) -> Option<Transition> {
        let state = recall("fs_dataState");
        if !std::mem::replace(&mut self.has_searched, true) {
            run("usedata");
        }
        // The engine changes over as soon as there is no match, and whoever looks at this page is waiting for that.
        if state == "ready"
            && ui::phase() == Phase::Playing
            && !std::mem::replace(&mut self.has_left_match, true)
        {
            run("disconnect");
        }

        let (_, body) =
            frame.sheet(Self::TITLE, &[("Arrows", "Choose"), ("Enter", "Accept"), ("Esc", "Back")]);
        let mut body = body.centered(body.size.x.min(940.0), body.size.y);
        let mut panels = body.row(PANEL_HEIGHT);
        let left = panels.cut_left((panels.size.x - theme::GUTTER) / 2.0);
        panels.cut_left(theme::GUTTER);
        let room = frame.panel(left);
        show_fetch(frame, room, &state);
        let room = frame.panel(panels);
        self.show_folders(frame, room);
        body.cut_top(theme::GAP);
        frame.canvas.paragraph(&mut body, &recall("fs_dataError"), theme::NOTE.colored(theme::RED));
        None
    }
}

fn show_fetch(frame: &mut Frame, mut room: Rect, state: &str) {
    frame.canvas.text(room.row(26.0), "Fetch OpenArena", theme::ACTION);
    frame.canvas.paragraph(
        &mut room,
        "A free, complete game: dozens of maps, characters and bots, and servers to join.",
        theme::BODY,
    );
    room.cut_top(theme::PADDING);
    let terms = "425 MB, from its makers' mirrors. You can play meanwhile, and a broken download goes on where it stopped.";
    frame.canvas.paragraph(&mut room, terms, theme::NOTE);

    let button = room.last_row(theme::BUTTON);
    let step = match state {
        "fetching" => "Downloading",
        "checking" => "Checking the checksum",
        "unpacking" => "Unpacking",
        "ready" => return frame.placeholder(button, "OpenArena is ready."),
        _ => {
            if frame.button(button, if state == "failed" { "Try again" } else { "Fetch" }) {
                run("fetchdata");
            }
            return;
        }
    };
    let (amount, share) = figures(&recall("fs_dataProgress"));
    room.cut_bottom(theme::PADDING);
    let (bar, above) = (room.last_row(10.0), room.last_row(22.0));
    frame.canvas.text(above, step, theme::BODY);
    frame.canvas.text(above, &amount, theme::NOTE.aligned(Align::Right));
    frame.progress_bar(bar, share);
    if frame.small_button(button, "Cancel") {
        run("fetchdata cancel");
    }
}

/// The engine's `DONE [TOTAL]` in words, and as a share.
fn figures(progress: &str) -> (String, Option<f32>) {
    let mut numbers = progress.split(' ').map_while(|number| number.parse::<u64>().ok());
    let (done, total) = (numbers.next().unwrap_or(0), numbers.next());
    (words::bytes_of(done, total), total.map(|total| done as f32 / total.max(1) as f32))
}
