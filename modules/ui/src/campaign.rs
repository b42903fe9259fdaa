//! The single-player game: tiers of arenas, and what the player has won of them.

mod progress;

use harena_sdk::{Info, files};
use harena_shared::catalog;
pub use progress::{Award, Progress};

use crate::library::{self, Map};

const ARENAS_IN_A_TIER: usize = 4;

/// One match of the game.
#[derive(Debug, Clone)]
pub struct Arena {
    pub(crate) map: Map,
    /// The frags that win it; 0 for no limit.
    pub frag_limit: i32,
    /// What OpenArena's `g_spScores` calls it, if it has it.
    number: Option<usize>,
}

/// Arenas that are opened together, by winning all those of the tier before.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Tier {
    /// Such as `Tier 2` or `Final`.
    pub title: String,
    /// Never empty.
    pub arenas: Vec<Arena>,
}

/// The tiers, and how far the player has come.
#[non_exhaustive]
pub struct Campaign {
    /// From the first to the last.
    pub tiers: Vec<Tier>,
    /// What has been won.
    pub progress: Progress,
}

impl Campaign {
    /// Reads the arena files and the saved progress. If that was damaged, a message says what became of it.
    pub fn load() -> (Self, Option<String>) {
        let arenas = catalog::arenas();
        let installed = library::describe_maps(&files::list("maps", ".bsp"), &[]);
        let tiers = tiers(&arenas, |name| installed.iter().any(|map| map.name.eq_ignore_ascii_case(name)));
        let (mut progress, notice) = Progress::load();
        let numbered = tiers
            .iter()
            .flat_map(|tier| &tier.arenas)
            .filter_map(|arena| Some((arena.number?, &*arena.map.name)));
        progress.take_over(&numbered.collect::<Vec<_>>(), crate::memory::recall);
        (Self { tiers, progress }, notice)
    }

    /// Whether the player has come first there, at any skill.
    pub fn is_won(&self, arena: &Arena) -> bool {
        self.progress.best(&arena.map.name).is_some_and(|(place, _)| place == 1)
    }

    /// The tier and the place in it of the first arena that is not won.
    pub fn next(&self) -> Option<(usize, usize)> {
        self.locate(|arena| !self.is_won(arena))
    }

    /// The tier and the place in it of the first arena that is `wanted`.
    pub fn locate(&self, wanted: impl Fn(&Arena) -> bool) -> Option<(usize, usize)> {
        self.tiers
            .iter()
            .enumerate()
            .find_map(|(index, tier)| Some((index, tier.arenas.iter().position(&wanted)?)))
    }

    /// Whether an arena can be played. What was won once stays open, even if new maps come before it.
    pub fn is_open(&self, tier: usize, arena: &Arena) -> bool {
        self.next().is_none_or(|(reached, _)| tier <= reached) || self.is_won(arena)
    }
}

fn tiers(arenas: &[Info], is_installed: impl Fn(&str) -> bool) -> Vec<Tier> {
    let single =
        arenas.iter().filter(|arena| arena.get("type").is_some_and(|types| types.contains("single")));
    let (special, plain): (Vec<_>, Vec<_>) =
        single.partition(|arena| arena.get("special").is_some_and(|it| !it.is_empty()));
    // OpenArena numbers whole tiers first and the special arenas next, and leaves out the rest.
    let whole = plain.len() / ARENAS_IN_A_TIER * ARENAS_IN_A_TIER;
    let describe = |info: &Info, number| {
        let name = info.get("map").filter(|name| is_installed(name))?;
        Some(Arena {
            map: Map::new(name, std::slice::from_ref(info)),
            frag_limit: info.integer("fraglimit"),
            number,
        })
    };
    let apart = |title: &str| {
        let is_wanted = |info: &Info| info.get("special").is_some_and(|it| it.eq_ignore_ascii_case(title));
        let found = special.iter().zip(whole..).filter(|(info, _)| is_wanted(info));
        Tier {
            title: title.to_owned(),
            arenas: found.filter_map(|(info, number)| describe(info, Some(number))).take(1).collect(),
        }
    };
    let numbered: Vec<_> = plain
        .iter()
        .zip(0..)
        .map(|(info, number)| describe(info, (number < whole).then_some(number)))
        .collect();
    let middle = numbered.chunks(ARENAS_IN_A_TIER).zip(1..).map(|(arenas, number)| Tier {
        title: format!("Tier {number}"),
        arenas: arenas.iter().flatten().cloned().collect(),
    });
    [apart("Training")]
        .into_iter()
        .chain(middle)
        .chain([apart("Final")])
        .filter(|tier| !tier.arenas.is_empty())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn campaign() -> Campaign {
        let plain =
            ["a", "b", "gone", "d", "e"].map(|name| format!("{{map {name} type \"ffa single\"}}")).concat();
        let (arenas, _) =
            catalog::parse(&format!("{{map z type single special Final}} {plain} {{map x type ffa}}"));
        Campaign { tiers: tiers(&arenas, |name| name != "gone"), progress: Progress::default() }
    }

    #[test]
    fn tiers_have_four_arenas_less_those_that_are_missing_and_openarenas_numbers() {
        let numbers = |tier: &Tier| tier.arenas.iter().map(|arena| arena.number).collect::<Vec<_>>();
        let tiers: Vec<_> =
            campaign().tiers.iter().map(|tier| format!("{} {:?}", tier.title, numbers(tier))).collect();
        assert_eq!(tiers, ["Tier 1 [Some(0), Some(1), Some(3)]", "Tier 2 [None]", "Final [Some(4)]"]);
    }

    #[test]
    fn a_tier_opens_once_every_arena_before_it_is_won() {
        let mut campaign = campaign();
        for (map, place) in [("a", 1), ("B", 1), ("d", 2)] {
            campaign.progress.finish(map, 3, place);
        }
        assert_eq!(
            (campaign.next(), campaign.is_open(1, &campaign.tiers[1].arenas[0])),
            (Some((0, 2)), false)
        );
        campaign.progress.finish("d", 1, 1);
        assert!(campaign.is_open(1, &campaign.tiers[1].arenas[0]));
    }
}
