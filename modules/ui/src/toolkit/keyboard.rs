//! A keyboard on the screen, for typing with a gamepad.

use harena_sdk::graphics::Rect;

use super::{Align, Frame, Input, Layout, theme};

const COLUMNS: usize = 12;
/// The rows, plain and shifted.
const ROWS: [[&str; 2]; 4] = [
    ["1234567890-^", "!#$&*()+=~_^"],
    ["qwertyuiop[]", "QWERTYUIOP{}"],
    ["asdfghjkl:'@", "ASDFGHJKL<>|"],
    ["zxcvbnm,./? ", "ZXCVBNM,./? "],
];
const KEY: f32 = 40.0;
const HINTS: &[(&str, &str)] = &[("Enter", "Type"), ("Del", "Erase"), ("F5", "Shift"), ("Esc", "Done")];

#[derive(Debug, Clone, Copy, Default)]
pub struct Keyboard {
    column: usize,
    row: usize,
    is_shifted: bool,
}

impl Keyboard {
    /// The keyboard after `input`, unless that closes it, and what the text field is to get.
    pub fn press(mut self, input: Input) -> (Option<Self>, Option<Input>) {
        let mut typed = None;
        match input {
            Input::Back => return (None, None),
            Input::Left => self.column = (self.column + COLUMNS - 1) % COLUMNS,
            Input::Right => self.column = (self.column + 1) % COLUMNS,
            Input::Up => self.row = (self.row + ROWS.len() - 1) % ROWS.len(),
            Input::Down => self.row = (self.row + 1) % ROWS.len(),
            Input::Extra => self.is_shifted = !self.is_shifted,
            Input::Remove => typed = Some(Input::Erase),
            Input::Accept => typed = self.keys(self.row).nth(self.column).map(Input::Character),
            _ => {}
        }
        (Some(self), typed)
    }

    /// Draws it in the half of the page that `field` is not in.
    pub fn draw(self, frame: &mut Frame, field: Rect) {
        let (mut page, height) = (frame.page(), ROWS.len() as f32 * KEY + 54.0);
        let is_high = field.position.y + field.size.y < page.position.y + page.size.y - height;
        let strip = if is_high { page.cut_bottom(height) } else { page.cut_top(height) };
        let panel = strip.centered(COLUMNS as f32 * KEY + 2.0 * theme::PADDING, height);
        frame.canvas.outline(panel, 2.0, theme::LINE);
        let mut room = frame.panel(panel);
        frame.hints(room.cut_bottom(22.0).inset(2.0, 0.0), HINTS);
        for row in 0..ROWS.len() {
            let mut line = room.cut_top(KEY);
            for (column, character) in self.keys(row).enumerate() {
                let key = line.cut_left(KEY).inset(2.0, 2.0);
                let is_current = (column, row) == (self.column, self.row);
                let ink = if is_current { theme::BACKGROUND } else { theme::TEXT };
                frame.canvas.fill(key, if is_current { theme::ACCENT } else { theme::RAISED });
                if character == ' ' {
                    frame.canvas.fill(key.inset(7.0, 9.0).cut_bottom(3.0), ink);
                }
                frame.canvas.text(
                    key,
                    &character.to_string(),
                    theme::ACTION.colored(ink).aligned(Align::Center),
                );
            }
        }
    }

    fn keys(self, row: usize) -> impl Iterator<Item = char> {
        ROWS[row][usize::from(self.is_shifted)].chars()
    }
}
