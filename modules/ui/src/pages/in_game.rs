//! The menu that Escape opens in a match.

use harena_sdk::ui::configstring;
use harena_sdk::{ClientId, Info, get_cvar, text};
use harena_shared::configstring::{SERVER_INFO, player};
use harena_shared::{Team, catalog};

use crate::library::Map;
use crate::toolkit::{Frame, Layout, theme};
use crate::{Entry, Page, Situation, Transition};

/// What can be done about the match, over the match itself.
pub struct InGameMenu {
    map: Map,
    entries: Vec<Entry>,
}

impl InGameMenu {
    /// Looks up the map that is being played.
    pub fn load(entries: Vec<Entry>) -> Self {
        let server = Info::parse(&configstring(SERVER_INFO));
        Self { map: Map::new(server.get("mapname").unwrap_or(""), &catalog::arenas()), entries }
    }
}

impl Page for InGameMenu {
    fn show(&mut self, frame: &mut Frame) -> Option<Transition> {
        let mut column = frame.page().cut_left(400.0).inset(24.0, 0.0);
        let mut rest = frame.canvas.bounds();
        let [shade, veil] = [0.96, 0.3].map(|opacity| theme::BACKGROUND.faded(opacity));
        frame.canvas.fill(rest.cut_left(column.position.x + 220.0), shade);
        frame.canvas.blend_across(rest.cut_left(420.0), [shade, veil]);
        frame.canvas.fill(rest, veil);
        frame.hints(column.cut_bottom(22.0), &[("Enter", "Accept"), ("Esc", "Resume")]);

        let hosting = get_cvar("sv_running").is_some_and(|running| text::integer(&running) != 0);
        let situation = Situation { hosting, spectating: is_spectating() };
        let entries: Vec<_> = self.entries.iter().filter(|entry| (entry.shown)(situation)).collect();
        let pitch = ((column.size.y - 76.0) / entries.len() as f32).min(38.0 + theme::GAP);
        let mut column = column.centered(column.size.x, 76.0 + entries.len() as f32 * pitch);
        let mut heading = column.cut_top(76.0);
        heading.size.x = 720.0;
        frame.canvas.text(heading.cut_top(36.0), &self.map.title, theme::TITLE);
        frame.canvas.text(heading.cut_top(20.0), &self.map.name, theme::BODY.colored(theme::ACCENT));

        super::list(frame, column, pitch, &entries)
    }
}

/// The clients in the match, each with its configstring.
pub fn players() -> impl Iterator<Item = (ClientId, Info)> {
    let slots = (0..ClientId::COUNT as u8).map(|slot| (ClientId(slot), configstring(player(ClientId(slot)))));
    slots.filter(|(_, info)| !info.is_empty()).map(|(client, info)| (client, Info::parse(&info)))
}

/// Whether this player is watching, if that can be told. A ui is not given its slot, so it goes by being the
/// only human, or else by name.
fn is_spectating() -> Option<bool> {
    let mut humans: Vec<_> =
        players().map(|(_, info)| info).filter(|info| info.get("skill").is_none()).collect();
    if humans.len() > 1 {
        let name = get_cvar("name");
        humans.retain(|info| info.get("n") == name.as_deref());
    }
    let [own] = &humans[..] else { return None };
    Some(own.integer("t") == Team::Spectator.wire())
}
