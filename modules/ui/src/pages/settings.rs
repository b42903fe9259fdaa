//! The settings: tabs for the player and the keys, and one for each table in the registry.

pub(super) mod import;
mod keys;
pub(super) mod player;

use harena_sdk::graphics::{Color, Rect};
use harena_sdk::text;
use harena_sdk::ui::devices;

use self::import::Import;
use self::keys::Keys;
use self::player::Wardrobe;
use super::{Dialog, queued};
use crate::options::{self, Form, Section, Setting};
use crate::toolkit::{Frame, Input, Layout, theme};
use crate::{Page, Registry, Transition, library, memory};

const OWN_TABS: [&str; 2] = ["Player", "Keys"];
const HINTS: &[(&str, &str)] = &[("Arrows", "Change"), ("Ctrl+Tab", "Page"), ("Esc", "Done")];
const KEY_HINTS: &[(&str, &str)] =
    &[("Enter", "Set"), ("Del", "Clear"), ("Ctrl+Tab", "Page"), ("Esc", "Done")];

/// All that a player can set.
pub struct Settings {
    tab: usize,
    wardrobe: Wardrobe,
    keys: Keys,
    sections: Vec<Section>,
    form: Form,
    /// The changes that wait for a trial of the video.
    pending: Vec<(Setting, String)>,
}

impl Settings {
    /// Opens on the player's tab.
    pub fn load(registry: &Registry) -> Self {
        Self {
            tab: 0,
            wardrobe: Wardrobe::load(),
            keys: Keys::new(&registry.bindings),
            sections: registry.settings.clone(),
            form: Form::default(),
            pending: Vec::new(),
        }
    }

    /// Turns to the tab with this title, if there is one.
    pub fn on_tab(self, title: &str) -> Self {
        Self { tab: self.titles().iter().position(|it| *it == title).unwrap_or(0), ..self }
    }

    fn titles(&self) -> Vec<&'static str> {
        OWN_TABS.into_iter().chain(self.sections.iter().map(|section| section.title)).collect()
    }

    fn show_player(&mut self, frame: &mut Frame, mut body: Rect, mut side: Rect) -> Option<Transition> {
        self.wardrobe.show_name(frame, &mut body);
        let rows = body.row(player::SETTINGS.len() as f32 * (theme::ROW + theme::GAP) - theme::GAP);
        if let Some((setting, value)) = self.form.show(frame, rows, player::SETTINGS, Setting::value) {
            setting.store(&value);
        }
        let import = side.last_row(theme::ROW);
        self.wardrobe.show_models(frame, body, side);
        frame.small_button(import, "Import settings").then(|| {
            self.wardrobe.commit();
            Transition::to(Import::load())
        })
    }

    fn show_section(
        &mut self,
        frame: &mut Frame,
        body: Rect,
        mut side: Rect,
        index: usize,
    ) -> Option<Transition> {
        let Section { title, settings } = &self.sections[index];
        let waiting = |setting: &Setting| {
            self.pending.iter().find(|(it, _)| it.cvars == setting.cvars).map(|it| it.1.clone())
        };
        let change = self
            .form
            .show(frame, body, settings, |setting| waiting(setting).unwrap_or_else(|| setting.value()));

        let is_applied = settings.iter().any(|it| waiting(it).is_some())
            && frame.button(side.last_row(theme::BUTTON), "Apply");
        let is_reset = frame.small_button(side.last_row(theme::ROW), "Restore defaults");
        let mut room = frame.panel(side);
        if *title == "HUD" {
            draw_crosshair(frame, room.last_row(130.0), settings);
        }
        self.form.explain(frame, &mut room);

        if is_reset {
            let (settings, question) =
                (settings.clone(), format!("Give everything under {title} its default?"));
            self.pending.clear();
            return Some(Transition::to(
                Dialog::confirm("Restore defaults", &question, "Restore", move || restore(&settings)).grave(),
            ));
        }
        change.into_iter().for_each(|(setting, value)| self.change(setting, value));
        if is_applied {
            try_video(&self.pending);
        }
        None
    }

    fn change(&mut self, setting: Setting, value: String) {
        self.pending.retain(|(other, _)| other.cvars != setting.cvars);
        if !setting.is_tried {
            setting.store(&value);
        } else if !options::is_same(&setting.value(), &value) {
            self.pending.push((setting, value));
        }
    }
}

impl Page for Settings {
    fn show(&mut self, frame: &mut Frame) -> Option<Transition> {
        let (mut header, mut body) = frame.sheet("Settings", if self.tab == 1 { KEY_HINTS } else { HINTS });
        let titles = self.titles();
        if frame.tabs(frame.tab_room(&mut header, &titles), &titles, &mut self.tab) {
            self.form = Form::default();
        }
        let side = body.side();
        let transition = match self.tab {
            0 => self.show_player(frame, body, side),
            1 => self.keys.show(frame, body, side),
            tab => self.show_section(frame, body, side, tab - OWN_TABS.len()),
        };
        if !self.pending.is_empty() && frame.take(Input::Back) {
            let pending = std::mem::take(&mut self.pending);
            let question = "Some changes to the video have not been applied. Try them now?";
            return Some(Transition::Replace(Box::new(Dialog::confirm(
                "Video",
                question,
                "Apply",
                move || try_video(&pending),
            ))));
        }
        transition
    }

    fn resume(&mut self) {
        self.wardrobe.commit();
        self.wardrobe = Wardrobe::load();
    }

    fn leave(&mut self) {
        self.wardrobe.commit();
    }
}

fn restore(settings: &[Setting]) {
    let defaults = settings.iter().map(|setting| (*setting, setting.default_value()));
    let changes = defaults.filter(|(setting, value)| !options::is_same(&setting.value(), value));
    let (tried, live): (Vec<_>, Vec<_>) = changes.partition(|(setting, _)| setting.is_tried);
    live.iter().for_each(|(setting, value)| setting.store(value));
    if !tried.is_empty() {
        try_video(&tried);
    }
}

fn try_video(changes: &[(Setting, String)]) {
    let pairs: Vec<_> = changes.iter().flat_map(|(setting, value)| setting.parts(value)).collect();
    queued(devices::try_video(&pairs));
}

/// The crosshair as `settings` have it, over a picture of a map.
fn draw_crosshair(frame: &mut Frame, rect: Rect, settings: &[Setting]) {
    let numbers = |first: &str| {
        let setting = settings.iter().find(|setting| setting.cvars.split(' ').next() == Some(first));
        setting.map_or_else(Vec::new, |setting| setting.value().split(' ').map(text::float).collect())
    };
    let mut shots = ["oa_dm1", "harena"].into_iter().map(library::shot);
    shots.any(|shot| frame.canvas.picture(rect, &shot, library::SHOT_ASPECT, Color::WHITE.dimmed(0.7)));
    let color = match numbers("cg_crosshairHealth")[..] {
        [0.0, red, green, blue] => Color([red, green, blue, 1.0].map(|channel| (channel * 255.0) as u8)),
        _ => Color::WHITE,
    };
    if let ([shape], [size]) = (&numbers("cg_drawCrosshair")[..], &numbers("cg_crosshairSize")[..])
        && *shape >= 1.0
    {
        let (name, size) = (
            format!("gfx/2d/crosshair{}", char::from(b'a' + *shape as u8 % 10)),
            size.clamp(4.0, 96.0) * 1.2,
        );
        frame.canvas.picture(rect.centered(size, size), &name, 1.0, color);
    }
}

/// Asks whether to keep the video settings that are on trial. With no answer, the engine takes them back.
pub struct VideoTrial;

impl Page for VideoTrial {
    fn show(&mut self, frame: &mut Frame) -> Option<Transition> {
        let Some(left) = devices::trial_left() else {
            super::set(memory::ON_TRIAL, 0);
            return Some(Transition::Back);
        };
        let mut room =
            frame.dialog("Keep these settings?", 500.0, theme::LEADING + theme::GUTTER + theme::BUTTON);
        let seconds = crate::words::count(left.div_ceil(1000) as usize, "second");
        frame.canvas.text(
            room.cut_top(theme::LEADING),
            &format!("The old ones come back in {seconds}."),
            theme::BODY,
        );
        let mut bar = room.cut_bottom(theme::BUTTON);
        let keep = bar.cut_right(150.0);
        bar.cut_right(theme::PADDING);
        // This has the focus, so that Enter on a screen that shows nothing does no harm.
        if frame.small_button(bar.cut_right(130.0), "Revert") || frame.take(Input::Back) {
            queued(devices::revert_video());
        }
        if frame.button(keep, "Keep") {
            queued(devices::keep_video());
        }
        None
    }

    fn is_dialog(&self) -> bool {
        true
    }
}
