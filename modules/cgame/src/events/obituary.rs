//! Telling who killed whom.

use harena_sdk::log;
use harena_shared::prelude::*;
use harena_shared::{MeansOfDeath, Persistant, RANK_TIED};

use super::Occurrence;
use crate::hud::Emphasis;
use crate::players::{self, Sex};
use crate::{Stage, objectives, world};

/// What is printed after a victim's name. `{killer}` stands for the killer's, and `{their}` and `{themself}`
/// follow the victim's model.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Obituary {
    /// When another player did it.
    pub murder: &'static str,
    /// When the victim or the map did.
    pub accident: &'static str,
}

const PLAIN: Obituary = Obituary { murder: "was killed by {killer}", accident: "died" };

const BETRAYAL: Obituary = murder("was killed by ^1TEAMMATE^7 {killer}");

const fn murder(murder: &'static str) -> Obituary {
    Obituary { murder, ..PLAIN }
}

const fn either(murder: &'static str, accident: &'static str) -> Obituary {
    Obituary { murder, accident }
}

#[rustfmt::skip]
pub(crate) const STOCK: &[(MeansOfDeath, Obituary)] = &[
    (MeansOfDeath::GAUNTLET, murder("was carved up by {killer}")),
    (MeansOfDeath::MACHINEGUN, murder("was riddled by {killer}'s machinegun")),
    (MeansOfDeath::SHOTGUN, murder("was peppered by {killer}'s shotgun")),
    (MeansOfDeath::GRENADE, murder("caught {killer}'s grenade")),
    (MeansOfDeath::GRENADE_SPLASH, either("stood too near {killer}'s grenade", "forgot about {their} own grenade")),
    (MeansOfDeath::ROCKET, murder("stopped {killer}'s rocket")),
    (MeansOfDeath::ROCKET_SPLASH, either("was blown away by {killer}'s rocket", "rode {their} own rocket")),
    (MeansOfDeath::PLASMA, murder("was boiled by {killer}'s plasma")),
    (MeansOfDeath::PLASMA_SPLASH, either("was scalded by {killer}'s plasma", "scalded {themself}")),
    (MeansOfDeath::RAILGUN, murder("was skewered by {killer}'s railgun")),
    (MeansOfDeath::LIGHTNING, murder("was fried by {killer}'s lightning")),
    (MeansOfDeath::BFG, murder("was vaporised by {killer}'s BFG")),
    (MeansOfDeath::BFG_SPLASH, either("was vaporised by {killer}'s BFG", "underestimated {their} BFG")),
    (MeansOfDeath::NAIL, murder("was pinned by {killer}'s nails")),
    (MeansOfDeath::CHAINGUN, murder("was mown down by {killer}'s chaingun")),
    (MeansOfDeath::PROXIMITY_MINE, either("set off {killer}'s mine", "set off {their} own mine")),
    (MeansOfDeath::JUICED, murder("was sealed in with {killer}'s mine")),
    (MeansOfDeath::KAMIKAZE, either("was taken along by {killer}", "detonated {themself}")),
    (MeansOfDeath::GRAPPLE, murder("was hooked by {killer}")),
    (MeansOfDeath::TELEFRAG, murder("was telefragged by {killer}")),
    (MeansOfDeath::WATER, either("was drowned by {killer}", "drowned")),
    (MeansOfDeath::SLIME, either("was shoved into the slime by {killer}", "dissolved in the slime")),
    (MeansOfDeath::LAVA, either("was shoved into the lava by {killer}", "burned in the lava")),
    (MeansOfDeath::CRUSH, either("was crushed by {killer}", "was crushed")),
    (MeansOfDeath::FALLING, either("was sent flying by {killer}", "fell to {their} death")),
    (MeansOfDeath::TARGET_LASER, either(PLAIN.murder, "walked into a laser")),
    (MeansOfDeath::TRIGGER_HURT, either("was sent the wrong way by {killer}", "took a wrong turn")),
    (MeansOfDeath::SUICIDE, either(PLAIN.murder, "took {their} own life")),
];

impl Obituary {
    fn tell(&self, victim: &str, sex: Sex, killer: Option<&str>) -> String {
        let (their, themself) = match sex {
            Sex::Male => ("his", "himself"),
            Sex::Female => ("her", "herself"),
            Sex::Neuter => ("its", "itself"),
        };
        let story = if killer.is_some() { self.murder } else { self.accident };
        // The name goes in last, so that nothing in it is taken for a placeholder.
        let story = story.replace("{their}", their).replace("{themself}", themself);
        format!("{victim} {}.", story.replace("{killer}", killer.unwrap_or_default()))
    }
}

pub(super) fn report(stage: &mut Stage, at: &Occurrence) {
    let (victim_number, killer_number) = (at.state.other_entity, at.state.other_entity2);
    let sex = players::outfit_of(stage, victim_number).map_or(Sex::Male, |outfit| outfit.animations.sex);
    let state = &mut stage.state;
    if let Some(victim) = world::client(victim_number) {
        objectives::note_death(state, victim);
    }
    let Some(victim) = state.server.client_at(victim_number) else { return };
    let killer = state.server.client_at(killer_number).filter(|_| killer_number != victim_number);

    let betrayed = killer.is_some() && at.state.generic != 0;
    let usual = stage.registry.obituaries.get(&MeansOfDeath(at.parm)).unwrap_or(&PLAIN);
    let obituary = if betrayed { &BETRAYAL } else { usual };
    log!("{}", obituary.tell(&victim.closed_name(), sex, killer.map(|info| info.closed_name()).as_deref()));

    // The snapshot that carries the event has the new score; the predicted player may not yet.
    let viewer = &state.timeline.current().player;
    if killer.is_some() && viewer.client == victim_number {
        (state.notices.killer, state.notices.was_hurt) = (world::client(killer_number), true);
    } else if killer.is_some() && viewer.client == killer_number {
        let mut message = format!(
            "You fragged {}{}",
            if betrayed { "your ^1TEAMMATE^7 " } else { "" },
            victim.closed_name()
        );
        if !state.server.game_type.has_teams() {
            let (rank, score) = (viewer.persistant(Persistant::RANK), viewer.persistant(Persistant::SCORE));
            message += &format!("\n{} with {score}", place_name(rank));
        }
        state.notices.announce(&message, Emphasis::Frag, state.time);
    }
}

/// A [`Persistant::RANK`] in words. The first three are blue, red and yellow.
pub(crate) fn place_name(rank: i32) -> String {
    let place = (rank & !RANK_TIED).saturating_add(1);
    let suffix = match (place % 100, place % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    let color = ["^4", "^1", "^3"].get((rank & !RANK_TIED) as usize).unwrap_or(&"^7");
    format!("{}{color}{place}{suffix}^7 place", if rank & RANK_TIED == 0 { "" } else { "Tied for " })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Registry;

    #[test]
    fn an_obituary_fits_the_victim_and_leaves_names_alone() {
        let splash = Registry::default().obituaries[&MeansOfDeath::ROCKET_SPLASH];
        assert_eq!(splash.tell("Major", Sex::Female, None), "Major rode her own rocket.");
        assert_eq!(
            splash.tell("{killer}", Sex::Male, Some("{their}")),
            "{killer} was blown away by {their}'s rocket."
        );
    }

    #[test]
    fn places_have_their_english_endings_and_colours() {
        let names = [0, 1 | RANK_TIED, 10, 22].map(place_name);
        assert_eq!(names, ["^41st^7 place", "Tied for ^12nd^7 place", "^711th^7 place", "^723rd^7 place"]);
    }
}
