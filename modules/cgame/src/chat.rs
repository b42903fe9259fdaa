//! What other players say: typed lines, and the set phrases of voice chats.

use harena_sdk::audio::Source;
use harena_sdk::console::Args;
use harena_sdk::{log, text};

use crate::assets::sounds;
use crate::server_info::printable;
use crate::{Channel, Stage, world};

/// Whom a line is meant for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Audience {
    All,
    Team,
    One,
}

/// The words of each voice chat. OpenArena has no recordings of them.
const PHRASES: &[(&str, &str)] = &[
    ("getflag", "Go for their flag!"),
    ("offense", "Go on the attack!"),
    ("defend", "Hold our base!"),
    ("defendflag", "Guard our flag!"),
    ("patrol", "Make the rounds."),
    ("camp", "Dig in here."),
    ("followme", "Stay with me!"),
    ("returnflag", "Bring our flag home!"),
    ("followflagcarrier", "Cover our carrier!"),
    ("yes", "Will do."),
    ("no", "No can do."),
    ("ongetflag", "I am going for the flag."),
    ("onoffense", "I am attacking."),
    ("ondefense", "I am defending."),
    ("onpatrol", "I am making the rounds."),
    ("oncamp", "I am digging in."),
    ("onfollow", "Right behind you."),
    ("onfollowcarrier", "I am covering our carrier."),
    ("onreturnflag", "I am after our flag."),
    ("inposition", "I am in place."),
    ("ihaveflag", "I have the flag!"),
    ("baseattack", "They are in our base!"),
    ("enemyhasflag", "They have our flag!"),
    ("startleader", "I will lead."),
    ("stopleader", "Somebody else lead."),
    ("whoisleader", "Who leads us?"),
    ("wantondefense", "Let me defend."),
    ("wantonoffense", "Let me attack."),
];

/// Those that `cg_noTaunt` hides.
const TAUNTS: &[(&str, &str)] = &[
    ("taunt", "Come and get me!"),
    ("trash", "Is that all you have?"),
    ("kill_insult", "Stay down."),
    ("kill_gauntlet", "I did not even need a gun."),
    ("death_insult", "That was luck."),
    ("praise", "Good shot."),
];

/// The words of a voice chat.
pub(crate) fn voice_text(voice: &str) -> Option<&'static str> {
    find(PHRASES, voice).or_else(|| find(TAUNTS, voice))
}

/// A typed line, which the game has put together.
pub(crate) fn hear(stage: &mut Stage, args: &Args, audience: Audience) {
    if is_wanted(stage, audience) {
        beep(stage, audience);
        // The game marks where the name ends with a control character, for bots.
        show(stage, &printable(args.get(1)), audience);
    }
}

/// The words are: whether it comes without text, the speaker, the character of a colour, and the phrase.
pub(crate) fn hear_voice(stage: &mut Stage, args: &Args, audience: Audience) {
    let (state, settings) = (&mut stage.state, &stage.hud.settings);
    let voice = args.get(4).to_ascii_lowercase();
    let Some((speaker, words)) = world::client(text::integer(args.get(2))).zip(voice_text(&voice)) else {
        return;
    };
    let Some(name) = state.server.client(speaker).map(|info| info.closed_name()) else { return };
    if speaker != state.client && audience != Audience::All {
        state.squad.hear(speaker, &voice, state.time);
    }
    let hidden = state.server.finished || settings.no_taunt.get() && find(TAUNTS, &voice).is_some();
    let (heard, read) = (!settings.no_voice_chats.get(), !settings.no_voice_text.get());
    if hidden || !is_wanted(stage, audience) || text::integer(args.get(1)) != 0 {
        return;
    }
    if heard {
        beep(stage, audience);
    }
    if read {
        let line = match audience {
            Audience::All => format!("{name}: ^2{words}"),
            Audience::Team => format!("({name}): ^5{words}"),
            Audience::One => format!("[{name}]: ^6{words}"),
        };
        show(stage, &line, audience);
    }
}

fn find(table: &[(&str, &'static str)], voice: &str) -> Option<&'static str> {
    table.iter().find(|(name, _)| *name == voice).map(|&(_, words)| words)
}

fn is_wanted(stage: &Stage, audience: Audience) -> bool {
    audience == Audience::Team || !stage.hud.settings.team_chats_only.get()
}

fn beep(stage: &mut Stage, audience: Audience) {
    let settings = &stage.hud.settings;
    let wanted = if audience == Audience::Team { settings.team_chat_beep } else { settings.chat_beep };
    if wanted.get() {
        stage.play(sounds::CHAT, Source::Listener, Channel::Feedback);
    }
}

fn show(stage: &mut Stage, line: &str, audience: Audience) {
    log!("{line}");
    if audience == Audience::Team {
        stage.state.notices.add_team_chat(line, stage.state.time);
    }
}
