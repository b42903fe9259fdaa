//! The commands that clients send.

use harena_sdk::ClientId;
use harena_sdk::console::Args;

use super::{chat, cheats, conduct, spectate};
use crate::combat::death;
use crate::{World, admin, cvars, scores, teams, votes};

/// The most of a client's own words that an answer repeats.
const MAX_ECHO: usize = 64;

bitflags::bitflags! {
    /// What a command asks of its sender and of the match.
    #[derive(Clone, Copy)]
    struct Needs: u8 {
        /// Others see it, so the sender is neither muted nor flooding.
        const VOICE = 1;
        /// The final scores are not up.
        const PLAY = 2;
        /// `sv_cheats` is on.
        const CHEATS = 4;
    }
}

type Handler = fn(&mut World, ClientId, &Args);

const NOTHING: Needs = Needs::empty();
const CHEAT: Needs = Needs::CHEATS.union(Needs::PLAY);
const MOTION: Needs = Needs::VOICE.union(Needs::PLAY);

const COMMANDS: &[(&[&str], Needs, Handler)] = &[
    (&["say", "say_team"], Needs::VOICE, chat::say),
    (&["tell"], Needs::VOICE, chat::tell),
    (&["gc"], Needs::VOICE, chat::give_order),
    (&["vsay", "vsay_team", "vsay_local", "vtell"], Needs::VOICE, chat::say_aloud),
    (&["vosay", "vosay_team", "vosay_local", "votell"], Needs::VOICE, chat::say_aloud),
    (&["vtaunt"], Needs::VOICE, chat::taunt),
    (&["a"], Needs::VOICE, admin::confide),
    (&["score"], NOTHING, |world, id, _| scores::send(world, id)),
    (&["acc"], NOTHING, |world, id, _| scores::send_accuracy(world, id)),
    (&["where"], NOTHING, report_place),
    (&["getmappage"], NOTHING, votes::send_map_page),
    (&["callvote", "callteamvote"], MOTION, votes::call),
    (&["vote", "teamvote"], Needs::PLAY, votes::cast),
    (&["team"], Needs::PLAY, teams::choose),
    (&["teamtask"], Needs::PLAY, teams::set_task),
    (&["follow"], Needs::PLAY, |world, id, args| spectate::follow_named(world, id, args.get(1))),
    (&["freespectator"], Needs::PLAY, |world, id, _| spectate::follow_named(world, id, "")),
    (&["follownext"], Needs::PLAY, |world, id, _| spectate::follow_another(world, id, true)),
    (&["followprev"], Needs::PLAY, |world, id, _| spectate::follow_another(world, id, false)),
    (&["kill"], Needs::PLAY, |world, id, _| death::suicide(world, id)),
    (&["god"], CHEAT, cheats::god),
    (&["noclip"], CHEAT, cheats::noclip),
    (&["notarget"], CHEAT, cheats::no_target),
    (&["give"], CHEAT, cheats::give),
    (&["setviewpos"], CHEAT, cheats::set_view_position),
    (&["levelshot"], CHEAT, cheats::level_shot),
];

pub(crate) fn run(world: &mut World, id: ClientId, args: &Args) {
    if !world.clients[id].in_match() || world.active_rules().any(|rule| rule.command(world, id, args)) {
        return;
    }
    let (name, is_over) = (args.name(), world.level.phase.shows_scores());
    match COMMANDS.iter().find(|(names, ..)| names.contains(&name.as_str())) {
        Some(&(_, needs, _)) if needs.contains(Needs::PLAY) && is_over => {}
        Some(&(_, needs, _)) if needs.contains(Needs::CHEATS) && !cvars::engine::<bool>("sv_cheats") => {
            world.tell(id, "That is a cheat; start the map with devmap to allow it.");
        }
        Some(&(_, needs, _)) if needs.contains(Needs::VOICE) && admin::is_muted(world, id) => {
            world.tell(id, "You are muted.");
        }
        Some(&(_, needs, handler)) => {
            if !needs.contains(Needs::VOICE) || conduct::may_talk(world, id) {
                handler(world, id, args);
            }
        }
        None => {
            let is_known = match name.starts_with('!') {
                true => !conduct::may_talk(world, id) || admin::run(world, Some(id), args),
                false => is_over,
            };
            if !is_known {
                world.tell(id, &format!("unknown cmd {}", echo(&name)));
            }
        }
    }
}

/// As much of a word as an answer repeats.
pub(crate) fn echo(word: &str) -> String {
    word.chars().take(MAX_ECHO).collect()
}

fn report_place(world: &mut World, id: ClientId, _: &Args) {
    let origin = world.clients[id].state.origin.as_ivec3();
    world.tell(id, &format!("({} {} {})", origin.x, origin.y, origin.z));
}
