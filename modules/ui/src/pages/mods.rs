//! The installed mods, and what each asks to be allowed.

use harena_sdk::graphics::Rect;
use harena_sdk::ui::catalog::{self, InstalledMod};

use super::{GameData, queued};
use crate::toolkit::{Align, Column, Frame, Gallery, Layout, theme};
use crate::{Page, Transition};

const COLUMNS: &[Column] = &[
    ("Name", 0.0, Align::Left),
    ("Folder", 130.0, Align::Left),
    ("Version", 90.0, Align::Left),
    ("", 80.0, Align::Right),
];
const SIDE: f32 = 340.0;

/// The list of mods, beside a description of the selected one.
pub struct Mods {
    mods: Vec<InstalledMod>,
    table: Gallery,
    /// In how many drawn frames to list them again. None is drawn while the engine asks about permissions.
    stale_in: Option<u8>,
}

impl Mods {
    /// Lists them.
    pub fn load() -> Self {
        Self { mods: catalog::mods(), table: Gallery::rows(theme::TABLE_ROW), stale_in: None }
    }
}

impl Page for Mods {
    fn show(&mut self, frame: &mut Frame) -> Option<Transition> {
        if super::is_due(frame, &mut self.stale_in) {
            self.mods = catalog::mods();
        }
        let (mut header, mut body) = frame.sheet("Mods", &[("Enter", "Start"), ("Esc", "Back")]);
        let mut side = body.cut_right(SIDE);
        body.cut_right(8.0);
        frame.canvas.text(
            body.last_row(20.0),
            "To install a mod, put its folder in Harena's home, beside baseoa.",
            theme::NOTE,
        );
        frame.table_head(&mut body, COLUMNS, None);
        let chosen = self.table.show_with(frame, body, self.mods.len(), |frame, place, index, mark| {
            let InstalledMod { title, folder, version, running, .. } = &self.mods[index];
            frame.table_row(
                place,
                mark,
                COLUMNS,
                &[title, folder, version, if *running { "^2Running" } else { "" }],
            );
        });

        let selected = self.mods.get(self.table.selected())?;
        if frame.button(side.last_row(theme::BUTTON), if selected.running { "Restart" } else { "Start" })
            || chosen
        {
            queued(selected.start());
        }
        let is_wanting = selected.permissions.iter().any(|permission| !permission.granted);
        if is_wanting && frame.small_button(side.last_row(theme::ROW), "Allow what it asks for") {
            queued(selected.ask_to_permit());
            self.stale_in = Some(super::SETTLING_FRAMES);
        }
        describe(frame, side, selected);
        let wants_data = frame.small_button(header.cut_right(150.0).inset(0.0, 6.0), GameData::TITLE);
        wants_data.then(|| Transition::to(GameData::load()))
    }
}

fn describe(frame: &mut Frame, rect: Rect, game: &InstalledMod) {
    let mut room = frame.panel(rect);
    frame.canvas.text(room.row(26.0), &game.title, theme::ACTION);
    frame.canvas.paragraph(&mut room, &game.description, theme::BODY);
    if let Some(problem) = &game.problem {
        frame.canvas.paragraph(&mut room, problem, theme::NOTE.colored(theme::RED));
    }
    room.cut_top(theme::PADDING);
    frame.heading(room.cut_top(22.0), "Permissions");
    let summary = match game.permissions.len() {
        0 => "It asks for none. Like every mod it runs in the sandbox, away from your files.".to_owned(),
        1 => "It asks for one. It starts without, but may not work fully.".to_owned(),
        count => format!("It asks for {count}. It starts without them, but may not work fully."),
    };
    frame.canvas.paragraph(&mut room, &summary, theme::NOTE);
    for permission in &game.permissions {
        let (state, color) =
            if permission.granted { ("Allowed", theme::GOOD) } else { ("Not yet allowed", theme::ACCENT) };
        room.cut_top(theme::GAP);
        frame.canvas.paragraph(
            &mut room,
            &format!("{state} to {}", permission.text),
            theme::NOTE.colored(color),
        );
    }
}
