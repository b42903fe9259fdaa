//! What shows from `connect` until the map starts to load.

use harena_sdk::graphics::Rect;
use harena_sdk::text;
use harena_sdk::ui::{self, Awaited, Download};

use crate::toolkit::{Align, Frame, Input, Layout, theme};
use crate::words::{bytes, bytes_of};

const WIDTH: f32 = 580.0;
const LINE: f32 = 22.0;
const MOST_LINES: usize = 6;
/// The height of everything but the server's message.
const TRIM: f32 = 166.0;
/// A rate means little before this many milliseconds.
const SETTLING_TIME: u32 = 500;

/// Shows how far the client has come in joining a server, if it is, and lets the player give up.
pub fn show_joining(frame: &mut Frame) {
    let Some(joining) = ui::joining() else { return };
    frame.backdrop();
    let message = text::strip_colors(joining.message.trim());
    let mut lines = frame.canvas.wrap(&message, WIDTH, theme::BODY);
    lines.truncate(if message.is_empty() { 0 } else { MOST_LINES });

    let title = if joining.download.is_some() { "Downloading" } else { "Connecting" };
    let mut rest = frame.dialog(title, WIDTH, TRIM + lines.len() as f32 * LINE);
    frame.canvas.text(
        rest.row(LINE),
        &text::strip_colors(&ui::server_name()),
        theme::BODY.colored(theme::MUTED),
    );
    for line in lines {
        frame.canvas.text(rest.cut_top(LINE), line, theme::BODY.colored(theme::ACCENT));
    }

    let mut foot = rest.cut_bottom(theme::BUTTON);
    // The focus stays off the button, since the Enter that chose the server may still be repeating.
    frame.claim(rest);
    if frame.small_button(foot.cut_right(130.0), "Cancel") || frame.take(Input::Back) {
        super::run("disconnect");
    }
    frame.hints(foot.centered(foot.size.x, LINE), &[("Esc", "Cancel")]);
    rest.cut_top(20.0);
    let (above, bar, below) = (rest.row(LINE), rest.row(10.0), rest.row(LINE));
    match &joining.download {
        Some(download) => draw_download(frame, [above, bar, below], download),
        None => {
            frame.canvas.text(above, step(joining.awaited), theme::BODY);
            frame.progress_bar(bar, None);
            if joining.attempts > 1 {
                frame.canvas.text(below, &format!("Try {}", joining.attempts), theme::NOTE);
            }
        }
    }
}

fn draw_download(frame: &mut Frame, [mut above, bar, below]: [Rect; 3], download: &Download) {
    if download.files_left > 0 {
        let more = format!("then {} more", download.files_left);
        frame.canvas.text(above.cut_right(140.0), &more, theme::NOTE.aligned(Align::Right));
    }
    frame.canvas.text(above, &download.name, theme::BODY);
    frame.progress_bar(bar, download.size.map(|size| download.received as f32 / size.max(1) as f32));
    frame.canvas.text(below, &bytes_of(download.received, download.size), theme::NOTE);
    frame.canvas.text(below, &pace(download), theme::NOTE.aligned(Align::Right));
}

fn step(awaited: Awaited) -> &'static str {
    match awaited {
        Awaited::Address => "Looking up the name",
        Awaited::Challenge => "Waiting for an answer",
        Awaited::Admission => "Asking for a slot",
        Awaited::Gamestate => "Waiting for the map",
    }
}

/// The rate so far, and the time that the rest will take at it.
fn pace(download: &Download) -> String {
    if download.elapsed < SETTLING_TIME || download.received == 0 {
        return String::new();
    }
    let rate = (download.received.saturating_mul(1000) / u64::from(download.elapsed)).max(1);
    let left = match download.size.map(|size| size.saturating_sub(download.received).div_ceil(rate)) {
        None => String::new(),
        Some(seconds @ ..100) => format!(", {seconds} s left"),
        Some(seconds) => format!(", {} min left", seconds.div_ceil(60)),
    };
    format!("{}/s{left}", bytes(rate))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn figures(received: u64, size: Option<u64>, elapsed: u32) -> [String; 2] {
        let download = Download { name: String::new(), received, size, elapsed, files_left: 0 };
        [bytes_of(received, size), pace(&download)]
    }

    #[test]
    fn a_download_says_as_much_as_is_known() {
        assert_eq!(figures(0, None, 0), ["0 kB", ""]);
        assert_eq!(figures(50_000, None, 2000), ["50 kB", "25 kB/s"]);
        assert_eq!(figures(50_000, Some(70_000_000), 2000), ["50 kB of 70.0 MB", "25 kB/s, 47 min left"]);
        assert_eq!(figures(7_500_000, Some(9_000_000), 5000), ["7.5 MB of 9.0 MB", "1.5 MB/s, 1 s left"]);
        assert_eq!(figures(1, Some(0), u32::MAX)[1], "0 kB/s, 0 s left");
    }
}
