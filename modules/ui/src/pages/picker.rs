//! Choosing a map and the rules, and starting the match.

use glam::Vec2;
use harena_sdk::graphics::Rect;
use harena_sdk::{Cvar, CvarFlags, console, get_cvar, text};
use harena_shared::{GameType, Random};

use super::bots::{self, skill_stepper};
use super::{run, set};
use crate::library::{self, Character, Map, Purpose, SHOT_ASPECT};
use crate::toolkit::{Align, Card, Cue, Frame, Gallery, Input, Layout, theme};
use crate::{Page, Transition};

const MOST_BOTS: i32 = 15;
/// Slots that stay free for friends, and for bots added later.
const SPARE_SLOTS: i32 = 8;
const CAPTION_HEIGHT: f32 = 50.0;
const HINTS: &[(&str, &str)] = &[("Enter", "Fight"), ("Tab", "Rules"), ("Esc", "Back")];

/// A gallery of the installed maps, beside the rules of the match.
pub struct MapPicker {
    maps: Vec<Map>,
    bots: Vec<Character>,
    search: String,
    /// The indices of the maps that the search finds, the best first.
    found: Vec<usize>,
    gallery: Gallery,
    rules: Rules,
}

#[derive(Debug, Clone, Copy, PartialEq, Default)]
struct Rules {
    bots: i32,
    skill: i32,
    frag_limit: i32,
    time_limit: i32,
}

impl MapPicker {
    /// Lists the maps, and recalls the last map and rules.
    pub fn load() -> Self {
        let recall =
            |name, default, help| Cvar::<i32>::new(name, default, CvarFlags::ARCHIVE, help).get().max(0);
        let rules = Rules {
            bots: recall("ui_bots", "3", "How many bots the menu starts a match with.").min(MOST_BOTS),
            skill: bots::recall_skill(),
            frag_limit: recall("ui_ffa_fraglimit", "20", "The frag limit of a match started from the menu."),
            time_limit: recall("ui_ffa_timelimit", "0", "The time limit of a match started from the menu."),
        };
        let last: String =
            Cvar::new("ui_map", "", CvarFlags::ARCHIVE, "The map last started from the menu.").get();
        let mut picker = Self::new(library::maps(), library::bots(), rules);
        picker.gallery.select(picker.maps.iter().position(|map| map.name == last).unwrap_or(0));
        picker
    }

    fn new(maps: Vec<Map>, bots: Vec<Character>, rules: Rules) -> Self {
        let gallery = Gallery::new(Vec2::new(150.0, 128.0), SHOT_ASPECT);
        Self { found: (0..maps.len()).collect(), maps, bots, search: String::new(), gallery, rules }
    }

    fn selected(&self) -> Option<&Map> {
        self.found.get(self.gallery.selected()).map(|&index| &self.maps[index])
    }

    /// Lays the page out, and returns whether the player asked to start.
    fn choose(&mut self, frame: &mut Frame) -> bool {
        let (mut header, mut body) = frame.sheet("Choose a map", HINTS);
        let side = body.cut_right(270.0);
        body.cut_right(theme::GUTTER);

        let search = header.cut_right(side.size.x).centered(side.size.x, theme::ROW);
        if frame.search_box(search, "Type to search", &mut self.search) {
            self.filter();
            frame.focus_next();
        }
        header.cut_right(theme::GUTTER);
        let tally = format!("{} of {} maps", self.found.len(), self.maps.len());
        frame.canvas.text(header, &tally, theme::NOTE.aligned(Align::Right));

        let chosen = self.gallery.show(frame, body, self.found.len(), |index| {
            let map = &self.maps[self.found[index]];
            Card { picture: map.shot(), title: map.title.clone(), note: map.name.clone() }
        });
        if self.found.is_empty() {
            let reason =
                if self.maps.is_empty() { "No maps are installed." } else { "No map has such a name." };
            frame.canvas.text(body, reason, theme::BODY.colored(theme::MUTED).aligned(Align::Center));
        }

        let asked = self.show_rules(frame, side) || chosen || frame.take(Input::Accept);
        if asked {
            frame.sound(if self.found.is_empty() { Cue::Refuse } else { Cue::Accept });
        }
        asked
    }

    fn show_rules(&mut self, frame: &mut Frame, mut side: Rect) -> bool {
        let button = side.cut_bottom(theme::BUTTON);
        let spare = side.size.y - 4.0 * (theme::ROW + theme::GAP) - theme::GAP;
        let mut preview = side.row(spare.min(side.size.x / SHOT_ASPECT + CAPTION_HEIGHT));
        frame.canvas.fill(preview, theme::PANEL);
        if let Some(map) = self.selected() {
            let mut caption = preview.cut_bottom(CAPTION_HEIGHT).inset(theme::PADDING, 6.0);
            frame.portrait(preview, &map.shot(), SHOT_ASPECT, 1.0);
            frame.canvas.text(caption.cut_top(20.0), &map.title, theme::BODY);
            let note = if map.purpose == Purpose::Teams { "Deathmatch on a team map" } else { "Deathmatch" };
            frame.canvas.text(caption, note, theme::NOTE);
        }

        let or_none =
            |unit| move |value| if value == 0 { "None".to_owned() } else { format!("{value}{unit}") };
        let Rules { bots, skill, frag_limit, time_limit } = &mut self.rules;
        frame.stepper(side.row(theme::ROW), "Bots", bots, (0..=MOST_BOTS, 1), or_none(""));
        skill_stepper(frame, side.row(theme::ROW), skill);
        frame.stepper(side.row(theme::ROW), "Frag limit", frag_limit, (0..=200, 5), or_none(""));
        frame.stepper(side.row(theme::ROW), "Time limit", time_limit, (0..=120, 5), or_none(" min"));
        frame.button(button, "Fight")
    }

    /// A whole file name comes first, so that typing one and Enter starts just that map.
    fn filter(&mut self) {
        let wanted = self.search.trim().to_ascii_lowercase();
        let rank = |map: &Map| {
            let (name, title) = (map.name.to_ascii_lowercase(), map.title.to_ascii_lowercase());
            let leads = name.starts_with(&wanted) || title.starts_with(&wanted);
            [name == wanted, leads, name.contains(&wanted) || title.contains(&wanted)]
                .iter()
                .position(|&hit| hit)
        };
        let mut ranked: Vec<_> =
            self.maps.iter().zip(0..).filter_map(|(map, at)| Some((rank(map)?, at))).collect();
        ranked.sort_unstable();
        self.found = ranked.into_iter().map(|(_, index)| index).collect();
        self.gallery.select(0);
    }

    /// The commands that load `map` and bring in the bots: its regulars first, then others by chance.
    fn commands(&self, map: &Map, random: &mut Random) -> String {
        let mut queue: Vec<_> = self.bots.iter().map(|bot| bot.name.as_str()).collect();
        let is_regular = |name: &str| map.regulars.iter().any(|regular| regular.eq_ignore_ascii_case(name));
        queue.sort_by_cached_key(|name| (!is_regular(name), random.bits()));

        let mut commands = vec![format!("map {}", text::quote(&map.name))];
        let joining = queue.iter().cycle().take(self.rules.bots as usize);
        commands.extend(joining.map(|name| bots::add_command(name, self.rules.skill)));
        commands.join("\n")
    }

    fn start(&self, map: &Map) {
        let Rules { bots, frag_limit, time_limit, .. } = self.rules;
        let slots = get_cvar("sv_maxclients").map_or(0, |slots| text::integer(&slots));
        set("sv_maxclients", slots.max(1 + bots + SPARE_SLOTS));
        set("g_gametype", GameType::FREE_FOR_ALL.0);
        set("g_autonextmap", 1);
        set("fraglimit", frag_limit);
        set("timelimit", time_limit);
        set("ui_map", &map.name);
        self.remember_rules();
        run(&self.commands(map, &mut Random::new(console::milliseconds() as u32)));
    }

    fn remember_rules(&self) {
        set("ui_bots", self.rules.bots);
        set("ui_ffa_fraglimit", self.rules.frag_limit);
        set("ui_ffa_timelimit", self.rules.time_limit);
        bots::remember_skill(self.rules.skill);
    }
}

impl Page for MapPicker {
    fn show(&mut self, frame: &mut Frame) -> Option<Transition> {
        if self.choose(frame) {
            self.start(self.selected()?);
        }
        None
    }

    fn leave(&mut self) {
        self.remember_rules();
    }
}

#[cfg(test)]
mod tests {
    use harena_shared::catalog;

    use super::*;
    use crate::toolkit::{Focus, Toolkit};

    struct Visit {
        toolkit: Toolkit,
        focus: Focus,
        picker: MapPicker,
    }

    impl Visit {
        fn new() -> Self {
            let (arenas, _) =
                catalog::parse("{map oa_dm10 longname Abyss} {map oa_dm1 longname Zenith bots liz}");
            let names =
                ["oa_dm1", "oa_dm10"].map(String::from).into_iter().chain((10..40).map(|n| format!("x{n}")));
            let maps = library::describe_maps(&names.map(|name| name + ".bsp").collect::<Vec<_>>(), &arenas);
            let bots = ["Major Pain", "Liz"].map(|name| Character::new(name, "liz")).into();
            let picker = MapPicker::new(maps, bots, Rules { bots: 1, skill: 2, ..Rules::default() });
            Self { toolkit: Toolkit::default(), focus: Focus::default(), picker }
        }

        /// The commands that the last input leads to.
        fn give(&mut self, inputs: impl IntoIterator<Item = Input>) -> Option<String> {
            let mut asked = false;
            for input in inputs {
                let mut frame = self.toolkit.frame(&mut self.focus, None, Some(input));
                asked = self.picker.choose(&mut frame);
                frame.finish();
            }
            self.picker.selected().filter(|_| asked).map(|map| self.picker.commands(map, &mut Random::new(0)))
        }

        fn search(&mut self, text: &str) -> &mut Self {
            self.give(text.chars().filter_map(Input::typed));
            self
        }

        fn selected(&self) -> &str {
            &self.picker.selected().unwrap().name
        }
    }

    #[test]
    fn a_typed_name_starts_exactly_that_map_with_its_regular_bot() {
        let commands = Visit::new().search("OA_dm1").give([Input::Accept]);
        assert_eq!(commands.unwrap(), "map \"oa_dm1\"\naddbot \"Liz\" 2");
    }

    #[test]
    fn a_search_that_finds_nothing_starts_nothing_and_escape_clears_it() {
        let mut visit = Visit::new();
        assert_eq!(visit.search("zenithal").give([Input::Accept]), None);
        visit.give([Input::Erase, Input::Erase]);
        assert_eq!(visit.selected(), "oa_dm1");
        visit.give([Input::Back]);
        assert_eq!(visit.picker.found.len(), 32);
    }

    #[test]
    fn the_rules_are_set_by_keys_alone() {
        use Input::{Accept, Down, Left, Next, Right};
        let mut visit = Visit::new();
        let commands =
            visit.give([Right, Next, Right, Right, Down, Left, Left, Down, Right, Accept]).unwrap();
        assert_eq!(commands, "map \"oa_dm1\"\naddbot \"Liz\" 1\naddbot \"Major Pain\" 1\naddbot \"Liz\" 1");
        assert_eq!(visit.picker.rules.frag_limit, 5);
    }

    #[test]
    fn the_wheel_scrolls_a_click_selects_and_a_second_click_starts() {
        let mut visit = Visit::new();
        visit.toolkit.controls.point(Vec2::new(60.0, 100.0));
        assert_eq!(visit.give([Input::Scroll(1), Input::Press]), None);
        assert_eq!(visit.selected(), "x12");
        assert!(visit.give([Input::Press]).unwrap().starts_with("map \"x12\"\n"));
    }
}
