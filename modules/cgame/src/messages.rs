//! Commands from the server.

use harena_sdk::audio::Source;
use harena_sdk::cgame::connection::{self, ServerCommand};
use harena_sdk::console::{self, Args};
use harena_sdk::{log, text};
use harena_shared::configstring;

use crate::assets::sounds;
use crate::{Announcer, Channel, CommandHandler, Stage, feedback, sound, teams};

pub(crate) const STOCK: &[(&str, CommandHandler)] = &[
    ("print", |_, args| console::print(args.get(1))),
    ("chat", chat),
    ("tchat", chat),
    ("cp", |stage, args| stage.state.notices.center_print(args.get(1), stage.state.time)),
    ("scores", |stage, args| {
        stage.state.scores.read(args);
        teams::read_round(stage, args, 2);
    }),
    ("elimination", |stage, args| teams::read_round(stage, args, 1)),
    ("attackingteam", |stage, args| stage.state.objectives.read_attackers(args)),
    ("dompointnames", |stage, args| stage.state.objectives.read_point_names(args)),
    ("domstatus", |stage, args| stage.state.objectives.read_point_holders(args)),
    ("ddtaken", |stage, args| stage.state.objectives.both_held_since = text::integer(args.get(1))),
    ("respawn", |stage, args| stage.state.notices.respawn_time = text::integer(args.get(1))),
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

fn update_configstring(stage: &mut Stage, index: u16) {
    if index >= configstring::FREE.end {
        return;
    }
    if index == configstring::MUSIC {
        return sound::play_music();
    }
    let server = &mut stage.state.server;
    let (warmup, vote) = (server.warmup, server.vote.since);
    server.read(index, &connection::configstring(index));
    if server.warmup > 0 && warmup <= 0 {
        stage.state.announcer.say("sound/feedback/prepare.wav");
    }
    if server.vote.since != vote && server.vote.since != 0 {
        stage.state.announcer.say("sound/feedback/vote_now.wav");
    }
    // A pause is better now than when the newcomer rounds a corner.
    if let Some(info) = configstring::player_at(index).and_then(|client| server.client(client)) {
        stage.media.outfit(&info.costume);
    }
}

fn chat(stage: &mut Stage, args: &Args) {
    if stage.settings.chat_beep.get() {
        stage.play(sounds::CHAT, Source::Listener, Channel::Feedback);
    }
    // The game marks where the name ends with a control character, for bots.
    log!("{}", args.get(1).replace(|character| character < ' ', ""));
}

fn restart(stage: &mut Stage, _: &Args) {
    stage.effects.clear();
    let state = &mut stage.state;
    state.announcer = Announcer::default();
    state.server.finished = false;
    state.prediction.interrupted = true;
    feedback::respawn(state);
    if state.server.warmup == 0 {
        state.announcer.say("sound/feedback/fight.wav");
        state.notices.center_print("FIGHT!", state.time);
    }
}
