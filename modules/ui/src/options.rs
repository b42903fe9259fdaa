//! Options as rows of tables, and the form that shows any list of them.
//!
//! ```
//! use harena_ui::prelude::*;
//!
//! fn extend(registry: &mut Registry) {
//!     let row = Setting::new("Damage numbers", "cg_damagePlums", "1", Control::Switch, "Shows what each hit took.");
//!     registry.section("HUD").unwrap().push(row);
//! }
//! ```

mod bindings;
mod form;
mod modes;
mod presentation;
mod system;

pub use bindings::{BINDINGS, Binding};
pub use form::Form;
use harena_sdk::{describe_cvar, get_cvar, text};
pub use modes::{HOSTING, MODES, Mode, RULES, Rule};

use crate::pages;

/// A tab of the settings.
#[derive(Clone)]
pub struct Section {
    /// What the tab says.
    pub title: &'static str,
    /// Its rows, from the top.
    pub settings: Vec<Setting>,
}

/// The stock tabs.
pub fn sections() -> Vec<Section> {
    let tables = [
        ("Mouse", system::MOUSE),
        ("Gamepad", system::GAMEPAD),
        ("Video", system::VIDEO),
        ("Sound", system::SOUND),
        ("Network", system::NETWORK),
        ("Game", presentation::GAME),
        ("HUD", presentation::HUD),
    ];
    tables.map(|(title, settings)| Section { title, settings: settings.into() }).into()
}

/// One row of a form.
#[derive(Debug, Clone, Copy)]
pub struct Setting {
    /// What it is called.
    pub label: &'static str,
    /// The cvar that holds it. With several, parted by spaces, its values have a word for each.
    pub cvars: &'static str,
    /// Its value until a module registers the cvar. The engine's own cvars need none.
    pub default: &'static str,
    /// How it is changed.
    pub control: Control,
    /// A sentence or two for the player.
    pub help: &'static str,
    /// It needs a restart of the video, which is taken back unless the player confirms it.
    pub is_tried: bool,
}

/// The widget of a [`Setting`].
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Control {
    /// On for any number but 0.
    Switch,
    /// On while this bit is clear.
    WithoutBit(i32),
    /// On while the number is negative.
    Inverted,
    /// One of these values, each with its name.
    Choice(&'static [(&'static str, &'static str)]),
    /// Likewise, from a list that is made when the form opens.
    Listed(fn() -> Vec<(String, String)>),
    /// A number from the first to the second, in steps of the third or typed, with a unit. That may be `%` of 1.
    Slider(f32, f32, f32, &'static str),
    /// Up to this many characters that can be sent to a server.
    Text(usize),
}

impl Setting {
    /// A row that takes effect at once.
    pub const fn new(
        label: &'static str,
        cvars: &'static str,
        default: &'static str,
        control: Control,
        help: &'static str,
    ) -> Self {
        Self { label, cvars, default, control, help, is_tried: false }
    }

    /// The same row, which waits for a trial of the video.
    pub const fn tried(self) -> Self {
        Self { is_tried: true, ..self }
    }

    /// What its cvars hold.
    pub fn value(&self) -> String {
        self.gather(get_cvar)
    }

    /// What they hold in a new home.
    pub fn default_value(&self) -> String {
        self.gather(|name| describe_cvar(name).filter(|cvar| cvar.registered).map(|cvar| cvar.default))
    }

    /// Each cvar, and its part of `value`.
    pub fn parts<'a>(&self, value: &'a str) -> impl Iterator<Item = (&'static str, &'a str)> {
        self.cvars
            .split(' ')
            .zip(value.splitn(self.cvars.split(' ').count(), ' ').chain(std::iter::repeat("")))
    }

    /// Sets its cvars, so that they are saved even if the module that reads them has not run yet.
    pub fn store(&self, value: &str) {
        for (name, value) in
            self.parts(value).filter(|(name, value)| get_cvar(name).as_deref() != Some(value))
        {
            let is_known = describe_cvar(name).is_some_and(|cvar| cvar.registered);
            pages::set(name, value);
            if !is_known {
                pages::run(&format!("seta {name} {}", text::quote(value)));
            }
        }
    }

    fn gather(&self, known: impl Fn(&str) -> Option<String>) -> String {
        let words =
            self.parts(self.default).map(|(name, default)| known(name).unwrap_or_else(|| default.to_owned()));
        words.collect::<Vec<_>>().join(" ")
    }
}

/// Whether two values mean the same, as `0.50` and `.5` do.
pub fn is_same(a: &str, b: &str) -> bool {
    let is_alike = |(a, b): (&str, &str)| {
        a.eq_ignore_ascii_case(b) || a.parse::<f32>().is_ok_and(|a| b.parse() == Ok(a))
    };
    a.split(' ').count() == b.split(' ').count() && a.split(' ').zip(b.split(' ')).all(is_alike)
}
