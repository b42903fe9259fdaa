//! What the player has chosen for a skirmish, and the cvars and commands that bring it about.

use harena_sdk::{Info, text};
use harena_shared::{GameType, Random, Team};

use crate::library::{Character, Map};
use crate::options::{Mode, Rule, Setting};
use crate::pages::in_game::add_command;

pub const MOST_BOTS: i32 = 23;

/// The choices by name, as they are kept in a cvar: `type`, `map`, `minutes`, `bots`, `picks`, `side`, the score that
/// wins under each game type's word, and the cvars of the rules. What is missing has its default.
pub struct Plan(pub Info);

impl Plan {
    pub fn number(&self, key: &str, default: i32) -> i32 {
        self.0.get(key).map_or(default, text::integer).max(0)
    }

    pub fn mode(&self, modes: &[Mode]) -> usize {
        modes.iter().position(|mode| mode.kind.0 == self.number("type", 0)).unwrap_or(0)
    }

    pub fn rule(&self, setting: &Setting) -> String {
        let words = setting.parts(setting.default).map(|(name, default)| self.0.get(name).unwrap_or(default));
        words.collect::<Vec<_>>().join(" ")
    }

    pub fn own_team(&self) -> Team {
        Team::from_wire(self.number("side", 0)).filter(|team| *team != Team::Free).unwrap_or(Team::Red)
    }

    pub fn bot_count(&self, mode: &Mode) -> i32 {
        let usual = match mode.kind {
            GameType::TOURNAMENT => 1,
            kind if kind.has_teams() => 5,
            _ => 3,
        };
        self.number("bots", usual).max(self.picks().len() as i32).min(MOST_BOTS)
    }

    /// The bots that the player wants, each with the team that it would be on.
    pub fn picks(&self) -> Vec<(String, Team)> {
        let pick = |entry: &str| match entry.split_once(':')? {
            ("b", name) => Some((name.to_owned(), Team::Blue)),
            (_, name) => Some((name.to_owned(), Team::Red)),
        };
        self.0.get("picks").unwrap_or("").split(',').filter_map(pick).take(MOST_BOTS as usize).collect()
    }

    /// Takes a bot in, or on from red to blue, or out again.
    pub fn pick(&mut self, name: &str, has_teams: bool) {
        let mut picks = self.picks();
        match picks.iter().position(|pick| pick.0 == name) {
            None => picks.push((name.to_owned(), Team::Red)),
            Some(index) if has_teams && picks[index].1 == Team::Red => picks[index].1 = Team::Blue,
            Some(index) => _ = picks.remove(index),
        }
        let entries = picks
            .iter()
            .map(|(name, team)| format!("{}:{name}", if *team == Team::Blue { 'b' } else { 'r' }));
        self.0.set("picks", &entries.collect::<Vec<_>>().join(","));
    }

    pub fn cvars(&self, mode: &Mode, rules: &[Rule]) -> Vec<(&'static str, String)> {
        let (limit, usual, _) = mode.limit;
        let numbers = [("fraglimit", 0), ("capturelimit", 0), (limit, self.number(mode.word, usual))];
        let numbers = numbers
            .into_iter()
            .chain([("timelimit", self.number("minutes", 0)), ("g_gametype", mode.kind.0)]);
        let mut cvars: Vec<_> = numbers.map(|(name, number)| (name, number.to_string())).collect();
        for Rule { setting, applies } in rules {
            let value = if applies(mode.kind) { self.rule(setting) } else { setting.default.to_owned() };
            cvars.extend(setting.parts(&value).map(|(name, value)| (name, value.to_owned())));
        }
        cvars
    }

    /// The commands that load `map` and bring in the bots: those that were picked, then the map's regulars, then others
    /// by chance. Each that was not picked joins the smaller team.
    pub fn commands(
        &self,
        mode: &Mode,
        map: &Map,
        bots: &[Character],
        skill: i32,
        random: &mut Random,
    ) -> String {
        let mut joining = self.picks();
        joining.retain(|pick| bots.iter().any(|bot| bot.name == pick.0));
        let mut queue: Vec<_> = bots.iter().map(|bot| &bot.name).collect();
        let is_regular = |name: &str| map.regulars.iter().any(|regular| regular.eq_ignore_ascii_case(name));
        queue.sort_by_cached_key(|&name| {
            (joining.iter().any(|pick| pick.0 == *name), !is_regular(name), random.bits())
        });
        for name in queue.into_iter().cycle().take(self.bot_count(mode) as usize - joining.len()) {
            let size = |team| {
                joining.iter().map(|pick| pick.1).chain([self.own_team()]).filter(|it| *it == team).count()
            };
            joining.push((
                name.clone(),
                if size(Team::Red) < size(Team::Blue) { Team::Red } else { Team::Blue },
            ));
        }
        let add =
            |(name, team): &(String, Team)| add_command(name, skill, mode.kind.has_teams().then_some(*team));
        [format!("map {}", text::quote(&map.name))]
            .into_iter()
            .chain(joining.iter().map(add))
            .collect::<Vec<_>>()
            .join("\n")
    }
}

/// The indices of the maps that `mode` can be played on and `search` finds. A whole file name comes first, so that
/// typing one and Enter starts just that map; then those that are made for the game type.
pub fn find_maps(maps: &[Map], mode: &Mode, search: &str) -> Vec<usize> {
    let wanted = search.trim().to_ascii_lowercase();
    let rank = |map: &Map| {
        let (name, title) = (map.name.to_ascii_lowercase(), map.title.to_ascii_lowercase());
        let leads = name.starts_with(&wanted) || title.starts_with(&wanted);
        let closeness = [name == wanted, leads, name.contains(&wanted) || title.contains(&wanted)]
            .iter()
            .position(|&hit| hit)?;
        let is_suited = map.is_made_for(mode.word);
        (is_suited || !mode.needs_its_maps || map.types.is_none()).then_some((closeness, !is_suited))
    };
    let mut ranked: Vec<_> =
        maps.iter().zip(0..).filter_map(|(map, index)| Some((rank(map)?, index))).collect();
    ranked.sort_unstable();
    ranked.into_iter().map(|(_, index)| index).collect()
}

#[cfg(test)]
mod tests {
    use harena_shared::catalog;

    use super::*;
    use crate::library;
    use crate::options::{MODES, RULES};

    const CTF: &Mode = &MODES[3];

    fn maps() -> Vec<Map> {
        let (arenas, _) = catalog::parse("{map fort type ctf} {map oa_dm10} {map oa_dm1 bots liz}");
        library::describe_maps(
            &["oa_dm1.bsp", "oa_dm10.bsp", "fort.bsp", "new.bsp"].map(String::from),
            &arenas,
        )
    }

    #[test]
    fn maps_suit_the_game_type_and_a_whole_name_comes_first() {
        let found = |mode, search| {
            find_maps(&maps(), mode, search).iter().map(|&it| maps()[it].name.clone()).collect::<Vec<_>>()
        };
        assert_eq!(found(&MODES[0], ""), ["oa_dm10", "oa_dm1", "fort", "new"]);
        assert_eq!(found(&MODES[0], "OA_dm1"), ["oa_dm1", "oa_dm10"]);
        assert_eq!(found(CTF, ""), ["fort", "new"]);
    }

    #[test]
    fn picked_bots_join_their_teams_and_the_rest_even_them_out() {
        let bots = ["Major Pain", "Liz", "Sarge"].map(|name| Character::new(name, "liz"));
        let mut plan = Plan(Info::parse(r"\bots\3\side\2\picks\r:Gone"));
        ["Sarge", "Sarge"].into_iter().for_each(|name| plan.pick(name, true));
        let commands = plan.commands(CTF, &maps()[2], &bots, 2, &mut Random::new(0)).replace('"', "");
        assert_eq!(commands, "map oa_dm1\naddbot Sarge 2 blue\naddbot Liz 2 red\naddbot Major Pain 2 red");
    }

    #[test]
    fn a_rule_that_does_not_apply_has_its_default() {
        let plan = Plan(Info::parse(r"\g_friendlyFire\1\ctf\3"));
        let value = |mode, name| plan.cvars(mode, RULES).into_iter().rfind(|cvar| cvar.0 == name).unwrap().1;
        assert_eq!(
            [value(CTF, "g_friendlyFire"), value(&MODES[0], "g_friendlyFire"), value(CTF, "capturelimit")],
            ["1", "0", "3"]
        );
    }
}
