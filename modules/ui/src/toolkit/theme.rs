//! The colours, text styles and measures that every page shares.

use harena_sdk::graphics::Color;

use super::{Align, Face, Style};

/// Behind everything.
pub const BACKGROUND: Color = Color::rgb(13, 15, 21);
/// The glow that rises from the bottom of the background.
pub const EMBER: Color = Color::rgb(44, 20, 18);
/// A widget at rest.
pub const PANEL: Color = Color::rgb(29, 33, 44);
/// A widget under the pointer or in focus.
pub const RAISED: Color = Color::rgb(47, 53, 69);
/// Tracks, rules and what is switched off.
pub const LINE: Color = Color::rgb(76, 84, 104);
/// What has the focus, and what matters most.
pub const ACCENT: Color = Color::rgb(255, 138, 42);
/// Text.
pub const TEXT: Color = Color::rgb(238, 240, 245);
/// Text that matters less.
pub const MUTED: Color = Color::rgb(158, 166, 184);

/// The title of a page.
pub const TITLE: Style = Style { face: Face::Capitals, size: 32.0, color: TEXT, align: Align::Left };
/// Buttons and the entries of a menu.
pub const ACTION: Style = Style { size: 23.0, ..TITLE };
/// Labels and values.
pub const BODY: Style = Style { face: Face::Text, size: 16.0, ..TITLE };
/// Hints and captions.
pub const NOTE: Style = Style { size: 14.0, color: MUTED, ..BODY };

/// The height of a one-line widget.
pub const ROW: f32 = 34.0;
/// The height of a button.
pub const BUTTON: f32 = 42.0;
/// The space between neighbouring widgets.
pub const GAP: f32 = 6.0;
/// The space between a widget's edge and its text.
pub const PADDING: f32 = 12.0;
/// The space between the columns of a page.
pub const GUTTER: f32 = 20.0;
