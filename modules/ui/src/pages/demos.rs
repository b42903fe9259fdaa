//! Choosing a demo or a film, and steering a demo that plays.

use harena_sdk::graphics::Rect;
use harena_sdk::ui::catalog::{self, Demo};
use harena_sdk::ui::demo::{self, Playback};
use harena_sdk::{files, text};

use super::{queued, run, set};
use crate::toolkit::{Align, Column, Frame, Gallery, Input, Layout, theme};
use crate::{Page, Transition, memory, words};

const COLUMNS: &[Column] =
    &[("Name", 0.0, Align::Left), ("Recorded", 150.0, Align::Left), ("Size", 90.0, Align::Right)];
const HINTS: &[(&str, &str)] = &[("Enter", "Play"), ("Esc", "Back")];
const SPEEDS: [f32; 7] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0];
/// How far one press seeks, in milliseconds.
const LEAP: i32 = 10_000;

/// The recorded matches.
pub struct Demos {
    demos: Vec<Demo>,
    search: String,
    table: Gallery,
}

impl Demos {
    pub(crate) const TITLE: &str = "Demos";

    /// Lists them.
    pub fn load() -> Self {
        Self { demos: catalog::demos(), search: String::new(), table: Gallery::rows(theme::TABLE_ROW) }
    }
}

impl Page for Demos {
    fn show(&mut self, frame: &mut Frame) -> Option<Transition> {
        let (mut header, mut body) = frame.sheet(Self::TITLE, HINTS);
        if frame.search_box(header.cut_right(theme::SIDE).inset(0.0, 6.0), "Type to search", &mut self.search)
        {
            self.table.select(0);
        }
        let found: Vec<_> =
            self.demos.iter().filter(|demo| words::mentions(&demo.name, &self.search)).collect();
        let mut bar = body.last_row(theme::BUTTON);
        body.cut_bottom(theme::GAP);
        frame.table_head(&mut body, COLUMNS, None);
        frame.prefer_next();
        let chosen = self.table.show_with(frame, body, found.len(), |frame, place, index, mark| {
            let Demo { name, size, date } = found[index];
            frame.table_row(place, mark, COLUMNS, &[name, &words::date(*date), &words::bytes(*size)]);
        });
        if found.is_empty() {
            frame.placeholder(
                body,
                if self.demos.is_empty() { "There are no demos." } else { "No demo has such a name." },
            );
        }
        let is_asked =
            frame.button(bar.last_cell(theme::SIDE), "Play") || chosen || frame.take(Input::Accept);
        frame.canvas.text(
            bar,
            "Escape shows pause, speed and position. To record, set a key under Settings.",
            theme::NOTE,
        );
        let demo = found.get(self.table.selected()).filter(|_| is_asked)?;
        set(memory::RETURN, Self::TITLE);
        queued(demo.play());
        None
    }
}

/// The films in `video/`.
pub struct Cinematics {
    films: Vec<String>,
    table: Gallery,
}

impl Cinematics {
    pub(crate) const TITLE: &str = "Cinematics";

    /// Lists them.
    pub fn load() -> Self {
        Self { films: files::list("video", ".roq"), table: Gallery::rows(theme::TABLE_ROW) }
    }
}

impl Page for Cinematics {
    fn show(&mut self, frame: &mut Frame) -> Option<Transition> {
        let (_, mut body) = frame.sheet(Self::TITLE, HINTS);
        let mut bar = body.last_row(theme::BUTTON);
        body.cut_bottom(theme::GAP);
        let chosen = self.table.show_with(frame, body, self.films.len(), |frame, place, index, mark| {
            let name = self.films[index].rsplit_once('.').map_or("", |(name, _)| name);
            frame.table_row(
                place,
                mark,
                &COLUMNS[..1],
                &[if name.eq_ignore_ascii_case("idlogo") { "Introduction" } else { name }],
            );
        });
        if self.films.is_empty() {
            frame.placeholder(body, "There are no films.");
        }
        let is_asked = frame.button(bar.last_cell(theme::SIDE), "Play") || chosen;
        frame.canvas.text(bar, "Any key skips a film.", theme::NOTE);
        let film = self.films.get(self.table.selected()).filter(|_| is_asked)?;
        set(memory::RETURN, Self::TITLE);
        run(&format!("cinematic {}", text::quote(film)));
        None
    }
}

/// The controls of a demo, under its picture.
#[derive(Default)]
pub struct DemoBar {
    /// Where the mouse holds the mark, which the demo goes to once it lets go.
    held_at: Option<u32>,
}

impl DemoBar {
    fn timeline(&mut self, frame: &mut Frame, mut rect: Rect, playback: &Playback) {
        let look = frame.claim(rect);
        let (elapsed, total) = (rect.cut_left(56.0), rect.cut_right(56.0));
        let length = playback.length.unwrap_or(0).max(playback.position).max(1);
        if look.pressed || look.dragged {
            let share = ((frame.pointer.x - rect.position.x) / rect.size.x).clamp(0.0, 1.0);
            self.held_at = Some((share * length as f32) as u32);
        }
        let leap =
            frame.nudge(look).map(|way| playback.position.saturating_add_signed(way * LEAP).min(length));
        if let Some(position) = self.held_at.take_if(|_| frame.take(Input::Release)).or(leap) {
            queued(demo::seek(position));
        }

        let position = self.held_at.unwrap_or(playback.position);
        frame.canvas.text(elapsed, &words::clock(position), theme::BODY);
        frame.canvas.text(
            total,
            &playback.length.map(words::clock).unwrap_or_default(),
            theme::BODY.aligned(Align::Right),
        );
        let mut track = rect.centered(rect.size.x, 6.0);
        frame.canvas.fill(track, theme::LINE);
        frame.canvas.fill(track.cut_left(rect.size.x * position as f32 / length as f32), theme::ACCENT);
        let mark = track.cut_left(0.0).centered(8.0, 20.0);
        frame.canvas.fill(mark, theme::TEXT);
        if look.focused {
            frame.canvas.outline(mark, 2.0, theme::ACCENT);
        }
    }
}

impl Page for DemoBar {
    fn show(&mut self, frame: &mut Frame) -> Option<Transition> {
        let Some(playback) = demo::playback() else { return Some(Transition::Close) };
        let mut above_status = frame.canvas.bounds();
        above_status.size.y *= 0.8;
        // At 4:3 this leaves room for the scores and the flags, which the HUD stacks up the right edge.
        let panel = above_status.cut_bottom(122.0).centered(596.0, 122.0);
        frame.canvas.fill(panel, theme::BACKGROUND.faded(0.92));
        let mut room = panel.inset(theme::GUTTER, 10.0);
        self.timeline(frame, room.row(theme::ROW), &playback);

        let mut bar = room.row(theme::ROW);
        let is_toggled = frame.small_button(bar.cell(100.0), if playback.paused { "Play" } else { "Pause" });
        let (hide, stop) = (bar.last_cell(80.0), bar.last_cell(80.0));
        let mut speed = SPEEDS.partition_point(|&speed| speed < playback.speed).min(SPEEDS.len() - 1) as i32;
        if frame.stepper(bar.cell(250.0), "Speed", &mut speed, (0..=SPEEDS.len() as i32 - 1, 1), |_| {
            format!("{}×", playback.speed)
        }) {
            queued(demo::set_speed(SPEEDS[speed as usize]));
        }
        if frame.small_button(stop, "Stop") {
            run("disconnect");
        }
        let is_hidden = frame.small_button(hide, "Hide");
        if is_toggled || frame.take(Input::Accept) || frame.take(Input::Character(' ')) {
            queued(demo::set_paused(!playback.paused));
        }
        frame.hints(room.cut_bottom(22.0), &[("Arrows", "Seek"), ("Enter", "Pause"), ("Esc", "Hide")]);
        is_hidden.then_some(Transition::Close)
    }
}
