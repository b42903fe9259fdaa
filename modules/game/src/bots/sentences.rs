//! Reading team chat: to whom a sentence is addressed, what it asks, of what, and for how long.
//!
//! OpenArena's `match.c` misses sentences that its own menu sends, such as "attack the base". So the usual
//! wordings are listed here, and that file is asked about any other.

use harena_sdk::game::bots;
use harena_sdk::text;

use super::roles::Role;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Verb {
    Play(Role),
    Help,
    Accompany,
    Guide,
    Attack,
    Kill,
    Defend,
    Hold,
    Camp,
    Wait,
    Patrol,
    Fetch,
    Rush,
    Dismiss,
    Suicide,
    Report,
    Locate,
    JoinSquad,
    LeaveSquad,
    NameSquad,
    Checkpoint,
    Lead,
    Resign,
    WhoLeads,
    AskOrders,
    Prefer(Option<Role>),
}

/// The wordings of each verb, as [`normalize`] leaves them. `*` is the object, and `@` more addressees.
const PHRASES: [(Verb, &str); 30] = [
    (
        Verb::Play(Role::Attack),
        "harvest *|go harvesting|collect skulls|collect cubes|capture *|go on offense|\
         search and destroy",
    ),
    (Verb::Play(Role::Defend), "go on defense"),
    (Verb::Play(Role::Retrieve), "return *|retrieve *|recover *"),
    (Verb::Help, "help *|meet *|assist *"),
    (Verb::Accompany, "follow *|accompany *|go with *|come with *|cover *|protect *|escort *"),
    (Verb::Guide, "lead way @|i will follow @|lead *"),
    (Verb::Attack, "attack *|assault *|destroy *"),
    (Verb::Kill, "kill *|wack *|take out *|hunt down *|hunt *|death to *|frag *"),
    (Verb::Defend, "defend *|guard *"),
    (Verb::Hold, "dominate *|hold *|take *"),
    (Verb::Camp, "camp *|go to *|stay *|come *"),
    (Verb::Wait, "wait *"),
    (Verb::Patrol, "patrol *|patrol from *"),
    (Verb::Fetch, "get *|grab *|fetch *|pick up *"),
    (Verb::Rush, "rush base|rush to base|return to base|go to base|fall back"),
    (Verb::Dismiss, "roam|dismissed|dismiss|stop action|cancel order|stop|at ease"),
    (Verb::Suicide, "suicide"),
    (Verb::Report, "report|what are you doing @|status"),
    (Verb::Locate, "where are you @|where is @"),
    (Verb::JoinSquad, "join squad *|create squad *|you are in squad *|we are in squad *|join team *"),
    (Verb::LeaveSquad, "leave your squad|leave your team|disband"),
    (Verb::NameSquad, "which squad *|what squad *|what is your squad|are you in a squad|are you on a squad"),
    (Verb::Checkpoint, "checkpoint *|waypoint *"),
    (
        Verb::Lead,
        "am leader|is leader|you are leader|will be leader|want to be leader|wants to be leader|lead",
    ),
    (Verb::Resign, "am not leader|is not leader|quit being leader|stop being leader|no longer lead|resign"),
    (Verb::WhoLeads, "who is leader|is there a leader|who leads"),
    (Verb::AskOrders, "orders|what should i do|what is my command|what is my job|what am i supposed to do"),
    (
        Verb::Prefer(Some(Role::Defend)),
        "i want to defend *|i will defend *|i am on defense|i am defense|i want to be on defense|\
         i will be on defense|i do not want to attack|i do not want to assault|i do not want to get *|\
         i do not want to capture *|i do not want to harvest *|i will not harvest *|\
         i do not want to be on offense",
    ),
    (
        Verb::Prefer(Some(Role::Attack)),
        "i want to attack *|i will attack *|i want to assault *|i will assault *|i am on offense|\
         i am offense|\
         i want to be on offense|i will be on offense|i want to get *|i want to harvest *|i will harvest *|\
         i will not defend *|i do not want to defend *|i do not want to be on defense",
    ),
    (Verb::Prefer(None), "i want to roam|i will roam"),
];

/// Words that are spelt out, respelt or dropped before a sentence is read.
const SPELLINGS: [(&str, &str); 14] = [
    ("i'm", "i am"),
    ("i'll", "i will"),
    ("you're", "you are"),
    ("don't", "do not"),
    ("won't", "will not"),
    ("isn't", "is not"),
    ("what's", "what is"),
    ("who's", "who is"),
    ("where's", "where is"),
    ("defence", "defense"),
    ("offence", "offense"),
    ("armour", "armor"),
    ("the", ""),
    ("please", ""),
];

/// The types of `match.h` that are orders or questions, each with the variable that holds its object.
const TEMPLATES: [(i32, Verb, Option<usize>); 17] = [
    (3, Verb::Help, Some(4)),
    (4, Verb::Accompany, Some(4)),
    (5, Verb::Defend, Some(5)),
    (6, Verb::Rush, None),
    (7, Verb::Play(Role::Attack), None),
    (10, Verb::WhoLeads, None),
    (12, Verb::Report, None),
    (19, Verb::Dismiss, None),
    (20, Verb::Camp, Some(5)),
    (22, Verb::Patrol, Some(5)),
    (24, Verb::Fetch, Some(3)),
    (25, Verb::Kill, Some(4)),
    (26, Verb::Locate, None),
    (27, Verb::Play(Role::Retrieve), None),
    (28, Verb::AskOrders, None),
    (31, Verb::Play(Role::Attack), None),
    (32, Verb::Play(Role::Attack), None),
];

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Sentence {
    /// The words that stand for those who are meant, if any are named.
    pub addressees: String,
    pub verb: Verb,
    pub object: String,
    /// In milliseconds.
    pub time: Option<i32>,
}

/// Lower-case words with one space between them, and without colours, punctuation or articles.
pub(super) fn normalize(words: &str) -> String {
    let plain = text::strip_colors(words).to_ascii_lowercase();
    let words = plain.split([' ', ',']).map(|word| word.trim_end_matches(['.', '!', '?', ':']));
    let words = words.map(|word| SPELLINGS.iter().find(|row| row.0 == word).map_or(word, |row| row.1));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ").replace("team leader", "leader")
}

/// Each way to read a message. A name may hold a verb, so those with the longest address come first.
pub(super) fn readings(message: &str) -> Vec<Sentence> {
    let message = normalize(message);
    let (message, time) = split_time(&message);
    let starts = message.rmatch_indices(' ').map(|(at, _)| at + 1).chain([0]);
    let read = |start| {
        let (address, rest) = message.split_at(start);
        let phrases =
            PHRASES.iter().flat_map(|&(verb, all)| all.split('|').map(move |phrase| (verb, phrase)));
        let fitting = phrases.filter_map(|(verb, phrase)| Some((verb, phrase, remainder(rest, phrase)?)));
        let (verb, phrase, rest) = fitting.min_by_key(|&(_, phrase, rest)| (rest.len(), phrase.len()))?;
        let (more, object) = if phrase.ends_with('@') { (rest, "") } else { ("", rest) };
        let addressees = format!("{address}{more}").trim_end().to_owned();
        Some(Sentence { addressees, verb, object: object.to_owned(), time })
    };
    starts.filter_map(read).collect()
}

/// What the templates of `match.c` make of a message.
pub(super) fn by_template(message: &str) -> Option<Sentence> {
    const TEAM_CHAT: u32 = 4;
    const PLAIN_SYNONYMS: u32 = 1;
    const ADDRESSED: (i32, usize) = (2, 2);
    const THERE: i32 = 64;
    const TIME: usize = 6;
    let meaning = bots::understand(&format!("\x19(mate\x19)\x19: {message}"), TEAM_CHAT, PLAIN_SYNONYMS)?;
    let &(_, verb, object) = TEMPLATES.iter().find(|row| row.0 == meaning.kind)?;
    let variable =
        |index: Option<usize>| normalize(index.and_then(|it| meaning.variable(it)).unwrap_or_default());
    Some(Sentence {
        addressees: variable((meaning.subkind & ADDRESSED.0 != 0).then_some(ADDRESSED.1)),
        verb,
        object: if meaning.subkind & THERE != 0 { "there".to_owned() } else { variable(object) },
        time: duration(&variable(Some(TIME))),
    })
}

/// What is left of `words` after `phrase`, if they fit it.
fn remainder<'a>(words: &'a str, phrase: &str) -> Option<&'a str> {
    let fixed = phrase.trim_end_matches([' ', '*', '@']);
    match words.strip_prefix(fixed)? {
        "" => Some(""),
        rest => rest.strip_prefix(' ').filter(|_| fixed != phrase),
    }
}

fn split_time(message: &str) -> (&str, Option<i32>) {
    let split = message.strip_suffix(" forever").map(|rest| (rest, "ever")).or(message.rsplit_once(" for "));
    split.and_then(|(rest, time)| Some((rest, Some(duration(time)?)))).unwrap_or((message, None))
}

fn duration(words: &str) -> Option<i32> {
    let seconds = match words {
        "ever" => f32::MAX,
        "a long time" => 1800.0,
        "a while" => 600.0,
        _ => {
            let (count, unit) = words.split_once(' ')?;
            let count = if matches!(count, "a" | "one") { 1.0 } else { count.parse().ok()? };
            let unit = [("sec", 1.0), ("min", 60.0)].into_iter().find(|row| unit.starts_with(row.0))?;
            count * unit.1
        }
    };
    (seconds > 0.0).then_some((seconds * 1000.0) as i32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_falls_into_address_verb_object_and_time() {
        for (message, addressees, verb, object, time) in [
            ("^1Sarge^7, follow me!", "sarge", Verb::Accompany, "me", None),
            (
                "Liz and Tony camp near the Railgun for 2 minutes",
                "liz and tony",
                Verb::Camp,
                "near railgun",
                Some(120_000),
            ),
            ("Guard Dog guard the base forever", "guard dog", Verb::Defend, "base", Some(i32::MAX)),
            ("everyone return to the base", "everyone", Verb::Rush, "", None),
            ("take out Grism", "", Verb::Kill, "grism", None),
            ("where's Sarge?", "sarge", Verb::Locate, "", None),
            ("Sarge wait for me", "sarge", Verb::Wait, "for me", None),
            ("I'm the team leader", "i", Verb::Lead, "", None),
            ("i stop being the leader", "i", Verb::Resign, "", None),
            ("Sarge lead the way", "sarge", Verb::Guide, "", None),
            ("camp for -5 seconds", "", Verb::Camp, "for -5 seconds", None),
        ] {
            let expected = Sentence { addressees: addressees.into(), verb, object: object.into(), time };
            assert_eq!(readings(message).first(), Some(&expected), "{message}");
        }
    }

    #[test]
    fn a_verb_is_a_whole_word() {
        for chatter in ["", "nice shot", "camper!", "reporting in", "stop that"] {
            assert_eq!(readings(chatter), [], "{chatter}");
        }
    }
}
