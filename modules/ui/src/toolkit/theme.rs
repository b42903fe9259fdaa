//! The colours, text styles and measures that every page shares.

use harena_sdk::graphics::{Color, Weight};

use super::{Align, Style};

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
pub const MUTED: Color = Color::rgb(166, 174, 192);
/// What went well, or is allowed.
pub const GOOD: Color = Color::rgb(110, 214, 130);
/// The red team, and what went wrong.
pub const RED: Color = Color::rgb(255, 96, 88);
/// The blue team.
pub const BLUE: Color = Color::rgb(100, 156, 255);
/// The colours of `^0` to `^8`, made light enough to read on a panel.
pub const CODES: [Color; 9] = [
    Color::rgb(128, 134, 148),
    RED,
    GOOD,
    Color::rgb(250, 226, 90),
    BLUE,
    Color::rgb(90, 224, 232),
    Color::rgb(236, 120, 240),
    TEXT,
    ACCENT,
];

/// The title of a page.
pub const TITLE: Style = Style { weight: Weight::Bold, size: 27.0, color: TEXT, align: Align::Left };
/// Buttons and the entries of a menu.
pub const ACTION: Style = Style { size: 19.0, ..TITLE };
/// Headings within a page.
pub const STRONG: Style = Style { size: 15.0, ..TITLE };
/// Labels and values.
pub const BODY: Style = Style { weight: Weight::Regular, size: 16.0, ..TITLE };
/// Hints and captions.
pub const NOTE: Style = Style { size: 14.0, color: MUTED, ..BODY };

/// The height of a line of running text.
pub const LEADING: f32 = 21.0;
/// The height of a line of a table.
pub const TABLE_ROW: f32 = 27.0;
/// The width of the column beside a page's content.
pub const SIDE: f32 = 264.0;
/// The height of a one-line widget.
pub const ROW: f32 = 32.0;
/// The height of a button.
pub const BUTTON: f32 = 42.0;
/// The space between neighbouring widgets.
pub const GAP: f32 = 5.0;
/// The space between a widget's edge and its text.
pub const PADDING: f32 = 12.0;
/// The space between the columns of a page.
pub const GUTTER: f32 = 22.0;
