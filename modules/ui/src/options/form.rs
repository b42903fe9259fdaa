//! A column of settings.

use std::collections::BTreeMap;

use harena_sdk::graphics::Rect;
use harena_sdk::text;

use super::{Control, Setting, is_same};
use crate::toolkit::{Frame, Scroller, theme};
use crate::words;

/// Shows settings, and says which the player changed. Keeping the value is left to the page.
#[derive(Default)]
pub struct Form {
    scroller: Scroller,
    /// What each [`Control::Listed`] has listed, by its cvars.
    lists: BTreeMap<&'static str, Vec<(String, String)>>,
    current: Option<Setting>,
}

impl Form {
    /// Shows `settings` with the values that `read` gives. Returns the one that changed, and its new value.
    pub fn show(
        &mut self,
        frame: &mut Frame,
        rect: Rect,
        settings: &[Setting],
        read: impl Fn(&Setting) -> String,
    ) -> Option<(Setting, String)> {
        let (mut changed, mut hovered, lists) = (None, None, &mut self.lists);
        let focused = self.scroller.show(
            frame,
            rect,
            (settings.len(), theme::ROW + theme::GAP),
            |frame, place, index| {
                let setting = settings[index];
                if place.contains(frame.pointer) {
                    hovered = Some(index);
                }
                if let Control::Listed(list) = setting.control {
                    lists.entry(setting.cvars).or_insert_with(list);
                }
                let listed = lists.get(setting.cvars).map_or(&[][..], Vec::as_slice);
                if let Some(value) = edit(frame, place, &setting, read(&setting), listed) {
                    changed = Some((setting, value));
                }
            },
        );
        self.current = hovered.or(focused).map(|index| settings[index]);
        changed
    }

    /// Explains the setting that has the pointer or the focus at the top of `rect`, and takes that room off it.
    pub fn explain(&self, frame: &mut Frame, rect: &mut Rect) {
        if let Some(setting) = self.current {
            frame.canvas.paragraph(rect, setting.label, theme::STRONG);
            frame.canvas.paragraph(rect, setting.help, theme::NOTE);
        }
    }
}

fn edit(
    frame: &mut Frame,
    rect: Rect,
    setting: &Setting,
    mut value: String,
    listed: &[(String, String)],
) -> Option<String> {
    let (label, number, whole) = (setting.label, text::float(&value), text::integer(&value));
    match setting.control {
        Control::Switch => {
            frame.toggle(rect, label, &mut (number != 0.0)).then(|| u8::from(number == 0.0).to_string())
        }
        Control::WithoutBit(bit) => {
            frame.toggle(rect, label, &mut (whole & bit == 0)).then(|| (whole ^ bit).to_string())
        }
        Control::Inverted => frame.toggle(rect, label, &mut (number < 0.0)).then(|| (-number).to_string()),
        Control::Choice(choices) => choose(frame, rect, label, &value, choices),
        Control::Listed(_) => choose(frame, rect, label, &value, listed),
        Control::Slider(low, high, step, unit) => {
            let scale = if unit == "%" { 100.0 } else { 1.0 };
            let typed = frame.typed_number().map(|typed| (typed / scale).clamp(low, high));
            // A whole step is a count of something.
            let typed = typed.map(|typed| if step.fract() == 0.0 { typed.round() } else { typed });
            let mut number = typed.unwrap_or(number);
            let describe = |number: f32| format!("{}{unit}", words::decimal(number * scale));
            let is_moved = frame.slider(rect, label, &mut number, (low..=high, step), describe);
            (is_moved || typed.is_some()).then(|| words::decimal(number))
        }
        Control::Text(longest) => frame
            .text_field(rect, label, &mut value, |text| words::is_sendable(text, longest))
            .then_some(value),
    }
}

/// A value that was set in the console, and is none of the choices, stays until another is chosen.
fn choose<T: AsRef<str>>(
    frame: &mut Frame,
    rect: Rect,
    label: &str,
    value: &str,
    choices: &[(T, T)],
) -> Option<String> {
    let mut index =
        choices.iter().position(|choice| is_same(choice.0.as_ref(), value)).unwrap_or(choices.len());
    let other = if value.contains(' ') || value.is_empty() { "Custom" } else { value };
    let describe = |index: usize| choices.get(index).map_or(other, |choice| choice.1.as_ref());
    frame
        .choice(rect, label, (&mut index, choices.len()), describe)
        .then(|| choices[index].0.as_ref().to_owned())
}
