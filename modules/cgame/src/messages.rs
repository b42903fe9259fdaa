//! Commands from the server.

use harena_sdk::audio::Source;
use harena_sdk::cgame::connection::{self, ServerCommand};
use harena_sdk::console::{self, Args};
use harena_sdk::graphics::Shader;
use harena_sdk::text;
use harena_shared::configstring;

use crate::assets::sounds;
use crate::chat::{self, Audience};
use crate::hud::Emphasis;
use crate::server_info::printable;
use crate::{Announcer, Channel, CommandHandler, Match, Stage, Vote, feedback, objectives, players, sound};

/// The most maps on a page of those that can be voted for, and the most custom votes.
const MAPS_PER_PAGE: usize = 10;
const MOST_CUSTOM_VOTES: usize = 12;

/// The most characters of such a name.
const LONGEST_NAME: usize = 64;

/// The most shaders that a game swaps at once.
const MOST_REMAPS: usize = 128;

pub(crate) const STOCK: &[(&str, CommandHandler)] = &[
    ("print", print),
    ("cp", |stage, args| stage.state.notices.center_print(args.get(1), stage.state.time)),
    ("chat", |stage, args| chat::hear(stage, args, Audience::All)),
    ("tchat", |stage, args| chat::hear(stage, args, Audience::Team)),
    ("vchat", |stage, args| chat::hear_voice(stage, args, Audience::All)),
    ("vtchat", |stage, args| chat::hear_voice(stage, args, Audience::Team)),
    ("vtell", |stage, args| chat::hear_voice(stage, args, Audience::One)),
    ("scores", |stage, args| {
        stage.state.scores.read(args);
        objectives::read_round(&mut stage.state, args, 2);
        objectives::read_lives(&mut stage.state);
    }),
    ("accs", |stage, args| stage.state.scores.read_accuracy(args)),
    ("tinfo", |stage, args| stage.state.squad.read(args)),
    ("elimination", |stage, args| objectives::read_round(&mut stage.state, args, 1)),
    ("attackingteam", |stage, args| stage.state.objectives.read_attackers(args)),
    ("dompointnames", |stage, args| stage.state.objectives.read_point_names(args)),
    ("domstatus", |stage, args| stage.state.objectives.read_point_holders(args)),
    ("ddtaken", |stage, args| stage.state.objectives.both_held_since = text::integer(args.get(1))),
    ("oh", |stage, args| stage.state.objectives.read_obelisks(args)),
    ("respawn", |stage, args| stage.state.notices.respawn_time = text::integer(args.get(1))),
    ("ch", earn_challenge),
    ("mappage", pass_on_maps),
    ("customvotes", |stage, args| _ = stage.hud.settings.custom_votes.set(&names(args, MOST_CUSTOM_VOTES))),
    ("remapshader", |_, args| remap(args.get(1), args.get(2), args.get(3))),
    // Servers spell it so.
    ("loaddefered", |stage, _| players::load_all(stage)),
    ("clientlevelshot", |stage, _| stage.hud.posing = true),
    ("map_restart", restart),
];

/// Acts on the commands up to number `sequence`.
pub(crate) fn receive(stage: &mut Stage, sequence: i32) {
    for command in connection::server_commands(sequence) {
        match command {
            ServerCommand::Configstring(index) => update_configstring(stage, index),
            ServerCommand::Words(args) => {
                if let Some(handler) = stage.registry.messages.get(args.name().as_str()) {
                    handler(stage, &args);
                }
            }
        }
    }
}

/// Acts on the configstrings that a match starts with.
pub(crate) fn begin(stage: &mut Stage) {
    publish_vote_flags(stage);
    remap_all();
}

fn update_configstring(stage: &mut Stage, index: u16) {
    match index {
        configstring::MUSIC => return sound::play_music(),
        configstring::SHADER_STATE => return remap_all(),
        _ if index >= configstring::FREE.end => return,
        _ => {}
    }
    let state = &mut stage.state;
    let (warmup, votes) = (state.server.warmup, tallies(state));
    let undominated = objectives::domination(state).is_none();
    state.server.read(index, &connection::configstring(index));
    if state.server.warmup > 0 && warmup <= 0 {
        state.announcer.say("sound/feedback/prepare.wav");
    }
    if undominated && objectives::domination(state).is_some() {
        state.announcer.interject("sound/items/doubler.wav");
    }
    for (old, new) in votes.into_iter().zip(tallies(state)).filter(|(old, new)| old != new && new[0] != 0) {
        if old[0] == new[0] {
            stage.play(sounds::CHAT, Source::Listener, Channel::Feedback);
        } else {
            stage.state.announcer.say("sound/feedback/vote_now.wav");
        }
    }
    if index == configstring::SERVER_INFO {
        publish_vote_flags(stage);
    }
    if let Some(client) = configstring::player_at(index) {
        players::outfit_of(stage, client.0.into());
    }
}

/// The start, ayes and noes of the vote of all, and of that of the player's team.
fn tallies(state: &Match) -> [[i32; 3]; 2] {
    let server = &state.server;
    let own = server.client(state.client).and_then(|info| server.team_vote(info.team));
    [Some(&server.vote), own].map(|vote| vote.map_or([0; 3], |&Vote { since, yes, no, .. }| [since, yes, no]))
}

/// The menus offer only the votes that these allow. A server that names none allows all.
fn publish_vote_flags(stage: &Stage) {
    let flags = stage.state.server.rules.get("voteflags").map(text::integer);
    _ = stage.hud.settings.vote_flags.set(&flags.map_or("*".to_owned(), |flags| flags.to_string()));
}

fn print(stage: &mut Stage, args: &Args) {
    let line = args.get(1);
    console::print(line);
    // Nothing else tells how a vote ended.
    match line.trim_end().trim_end_matches('.') {
        "Vote passed" | "Team vote passed" => stage.state.announcer.say("sound/feedback/vote_passed.wav"),
        "Vote failed" | "Team vote failed" => stage.state.announcer.say("sound/feedback/vote_failed.wav"),
        _ => {}
    }
}

fn earn_challenge(stage: &mut Stage, args: &Args) {
    if !stage.state.demo {
        stage.hud.challenges.earn(text::integer(args.get(1)));
    }
}

/// The menus asked for this page, with `getmappage`.
fn pass_on_maps(stage: &mut Stage, args: &Args) {
    if !stage.state.demo {
        // Without the right to run it, there is no menu to tell.
        _ = console::run(&format!("ui_mappage {}\n", names(args, 1 + MAPS_PER_PAGE)));
    }
}

/// The first `most` arguments, each cut to what can only be one word of a command.
fn names(args: &Args, most: usize) -> String {
    let name = |word: &String| {
        let plain = printable(word).replace([' ', '"', ';', '/', '\\', '$'], "");
        if plain.is_empty() { "---".to_owned() } else { plain.chars().take(LONGEST_NAME).collect() }
    };
    args.0.iter().skip(1).take(most).map(name).collect::<Vec<_>>().join(" ")
}

/// Each swap is `old=new:seconds@`.
fn remap_all() {
    for swap in connection::configstring(configstring::SHADER_STATE).split('@').take(MOST_REMAPS) {
        if let Some((old, (new, start))) =
            swap.split_once('=').and_then(|(a, b)| Some((a, b.split_once(':')?)))
        {
            remap(old, new, start);
        }
    }
}

fn remap(old: &str, new: &str, seconds: &str) {
    // OpenArena's game asks for team icons that its data does not have.
    _ = Shader::remap(old, new, (text::float(seconds) * 1000.0) as i32);
}

fn restart(stage: &mut Stage, _: &Args) {
    stage.effects.clear();
    stage.hud.posing = false;
    let state = &mut stage.state;
    state.announcer = Announcer::default();
    state.server.finished = false;
    state.server.vote.since = 0;
    state.objectives.obelisk_damage = [0; 2];
    state.prediction.interrupted = true;
    feedback::respawn(state);
    if state.server.warmup == 0 {
        state.announcer.interject("sound/feedback/fight.wav");
        state.notices.announce("FIGHT!", Emphasis::Shout, state.time);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_from_the_server_cannot_become_a_command() {
        let args = Args(["mappage", "0", "dm1;quit", "a\"\nb", "//", "left out"].map(str::to_owned).into());
        assert_eq!(names(&args, 4), "0 dm1quit ab ---");
    }
}
