//! What bots say, and when. A line takes time to type, during which its bot stands still.

use std::collections::VecDeque;

use harena_sdk::game::bots::{self, Wording};
use harena_sdk::{ClientId, text};
use harena_shared::{MeansOfDeath as Means, Weapon, configstring};
use serde::{Deserialize, Serialize};

use super::character::{Character, Trait, consult};
use super::mind::Turn;
use super::with_mind;
use crate::client::chat::{self, Channel};
use crate::combat::Hit;
use crate::{World, cvars, scores, teams};

/// Milliseconds from one line of a bot to its next, and from any bot's to any other's.
const OWN_PAUSE: i32 = 25_000;
const COMMON_PAUSE: i32 = 3000;
/// The latter with `bot_fastchat`, and before an answer. It keeps 63 bots from flooding the clients.
const SHORT_PAUSE: i32 = 500;
/// The least and the most milliseconds that typing a line takes.
const TYPING: (i32, i32) = (500, 3000);
/// A line that the bot has not found the time for within this many milliseconds is stale.
const SHELF_LIFE: i32 = 6000;
/// The most talkative bot at leisure says something at random about once in this many milliseconds.
const MUSING: f32 = 120_000.0;
/// The contexts of `syn.c` for plain talk, and for replies.
const PLAIN: u32 = 1;
const REPLYING: u32 = 16;
/// For how many milliseconds no bot says a line again, and how many lines are kept in mind for that.
const ECHO: i32 = 300_000;
const MOST_ECHOES: usize = 128;
/// How often a bot tries for a line that has not been said.
const ATTEMPTS: usize = 5;

/// What the victim and the killer say of a death by these means, if they have such a line.
const DEATHS: [(Means, &str, Option<&str>); 10] = [
    (Means::WATER, "death_drown", None),
    (Means::SLIME, "death_slime", None),
    (Means::LAVA, "death_lava", None),
    (Means::FALLING, "death_cratered", None),
    (Means::TELEFRAG, "death_telefrag", Some("kill_telefrag")),
    (Means::GAUNTLET, "death_gauntlet", Some("kill_gauntlet")),
    (Means::RAILGUN, "death_rail", Some("kill_rail")),
    (Means::BFG, "death_bfg", None),
    (Means::BFG_SPLASH, "death_bfg", None),
    (Means::KAMIKAZE, "death_kamikaze", Some("kill_kamikaze")),
];

#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Speech {
    /// It was added during this match.
    newcomer: bool,
    line: Option<Line>,
    quiet_until: i32,
}

/// The lines that bots have thought of lately, without their names, and when.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Echoes(VecDeque<(String, i32)>);

impl Echoes {
    /// Notes a line, unless it would be a repetition. Returns whether it is fresh.
    fn admit(&mut self, line: String, time: i32) -> bool {
        self.0.retain(|&(_, then)| time - then < ECHO);
        let fresh = self.0.iter().all(|(other, _)| *other != line);
        if fresh {
            self.0.push_front((line, time));
            self.0.truncate(MOST_ECHOES);
        }
        fresh
    }
}

/// Something that a bot means to say.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
struct Line {
    text: String,
    channel: Channel,
    stale_at: i32,
    /// When it will be sent, once the bot has begun to type.
    typed_at: Option<i32>,
}

impl Speech {
    pub fn new(newcomer: bool) -> Self {
        Self { newcomer, ..Self::default() }
    }

    /// Types on if the bot is `at_leisure`, and sends a line that is finished. Returns whether it is typing.
    pub fn write(
        &mut self,
        world: &mut World,
        id: ClientId,
        character: &Character,
        at_leisure: bool,
    ) -> bool {
        let Some(line) = &mut self.line else { return false };
        if !at_leisure {
            line.typed_at = None;
            self.line.take_if(|line| world.time > line.stale_at);
            return false;
        }
        let per_character = 60_000.0 / character.get(Trait::TYPING_SPEED).max(1.0);
        // Nobody would wait for the files' speeds, so bots type twice as fast.
        let duration = ((0.5 * per_character * line.text.len() as f32) as i32).clamp(TYPING.0, TYPING.1);
        let typed_at = *line.typed_at.get_or_insert(world.time + duration);
        if let Some(line) = self.line.take_if(|_| world.time >= typed_at) {
            chat::speak(world, id, line.channel, &line.text);
        }
        self.line.is_some()
    }

    /// Once in a long while, has a bot with nothing on its mind say something.
    pub fn muse(&mut self, turn: &mut Turn) {
        let hurry = if turn.world.cvars.bot_fast_chat.get() { 10.0 } else { 1.0 };
        let chance = hurry * turn.think_time() as f32 / MUSING;
        if turn.random().chance(chance) && self.feels_like(turn.world, turn.character, Trait::CHAT_AT_RANDOM)
        {
            let (world, character) = (&mut *turn.world, turn.character);
            let polite = world.level.random.chance(character.get(Trait::SMALL_TALK));
            let [one, other] = [(); 2].map(|()| any_other(world, turn.id));
            let any_weapon = Weapon(1 + world.level.random.below(9) as i32);
            let weapon = world.rules.weapons.get(any_weapon).map_or("", |spec| spec.name);
            let variables = [&one, &other, "", "", &map_title(world), weapon];
            self.prepare(
                world,
                character,
                &[if polite { "random_misc" } else { "random_insult" }],
                &variables,
            );
        }
    }

    /// Whether the bot has the urge to talk on an occasion that `tendency` governs, and may.
    fn feels_like(&self, world: &mut World, character: &Character, tendency: Trait) -> bool {
        let eager = world.cvars.bot_fast_chat.get();
        may_chat(world)
            && self.line.is_none()
            && world.time >= world.level.bots.quiet_until
            && (eager || world.time >= self.quiet_until && world.level.random.chance(character.get(tendency)))
    }

    /// Makes up a line for the first of `occasions` that the bot has a fresh one for.
    fn prepare(&mut self, world: &mut World, character: &Character, occasions: &[&str], variables: &[&str]) {
        if let Some(text) = occasions.iter().find_map(|it| word(world, character, it, variables, false)) {
            self.intend(world, text, Channel::All);
        }
    }

    fn intend(&mut self, world: &mut World, text: String, channel: Channel) {
        self.line = Some(Line { text, channel, stale_at: world.time + SHELF_LIFE, typed_at: None });
        self.quiet_until = world.time + OWN_PAUSE;
        let pause = if world.cvars.bot_fast_chat.get() { SHORT_PAUSE } else { COMMON_PAUSE };
        world.level.bots.quiet_until = world.time + pause;
    }
}

/// Has a bot say one of its lines for an `occasion` of its chat file, such as `camp_start`, to one `listener`
/// or to all. `variables` fill the line's gaps. It is sent at once, whatever the bot is doing. Returns
/// whether the bot had such a line, which it never has with `bot_nochat`, nor from within
/// [`bot_order`](crate::Rule::bot_order) or [`bot_wants`](crate::Rule::bot_wants) for that bot.
pub fn remark(
    world: &mut World,
    bot: ClientId,
    listener: Option<ClientId>,
    occasion: &str,
    variables: &[&str],
) -> bool {
    let line =
        if world.cvars.bot_no_chat.get() != 0 { None } else { phrase(world, bot, occasion, variables) };
    line.map(|line| chat::speak(world, bot, listener.map_or(Channel::All, Channel::Private), &line)).is_some()
}

/// One of a bot's lines for something that has to be said, even if all of them have been.
pub(super) fn phrase(world: &mut World, bot: ClientId, occasion: &str, variables: &[&str]) -> Option<String> {
    with_mind(world, bot, |mind, world| word(world, &mind.character, occasion, variables, true))?
}

/// A line for an occasion that no bot has used lately, or failing that any, if one is `needed`.
fn word(
    world: &mut World,
    character: &Character,
    occasion: &str,
    variables: &[&str],
    needed: bool,
) -> Option<String> {
    let variables: Vec<_> = variables.iter().take(8).copied().map(Some).collect();
    for left in (0..ATTEMPTS).rev() {
        let seed = world.level.random.bits();
        let bare = character.compose(world, occasion, &Wording { seed, ..Wording::default() })?;
        if world.level.bots.echoes.admit(bare, world.time) || needed && left == 0 {
            return character.compose(
                world,
                occasion,
                &Wording { variables: &variables, synonyms: PLAIN, seed },
            );
        }
    }
    None
}

/// A client has entered the match.
pub(crate) fn notice_arrival(world: &mut World, id: ClientId) {
    with_mind(world, id, |mind, world| {
        let (tendency, occasion) = match mind.speech.newcomer {
            true => (Trait::CHAT_ON_VISIT, "game_enter"),
            false => (Trait::CHAT_ON_LEVEL, "level_start"),
        };
        if mind.speech.feels_like(world, &mind.character, tendency) {
            let variables = standings(world, id);
            mind.speech.prepare(
                world,
                &mind.character,
                &[occasion],
                &variables.each_ref().map(String::as_str),
            );
        }
    });
}

/// A client is about to leave.
pub(crate) fn notice_departure(world: &mut World, id: ClientId) {
    let willing = with_mind(world, id, |mind, world| {
        mind.speech.line = None;
        mind.speech.feels_like(world, &mind.character, Trait::CHAT_ON_VISIT)
    });
    if willing == Some(true) {
        let variables = standings(world, id);
        remark(world, id, None, "game_exit", &variables.each_ref().map(String::as_str));
    }
}

/// The final scores are up. The winner, the last and one other may have something to say.
pub(crate) fn notice_result(world: &mut World) {
    let ranking = scores::standings(world);
    let between = ranking.get(1..ranking.len().saturating_sub(1)).unwrap_or_default();
    let other = world.level.random.pick(between);
    let speakers =
        [(ranking.first(), "level_end_victory"), (ranking.last(), "level_end_lose"), (other, "level_end")];
    for (&id, occasion) in speakers.into_iter().filter_map(|(id, occasion)| Some((id?, occasion))) {
        with_mind(world, id, |mind, world| {
            (mind.speech.line, mind.speech.quiet_until, world.level.bots.quiet_until) = (None, 0, 0);
            if mind.speech.feels_like(world, &mind.character, Trait::CHAT_ON_LEVEL) {
                let variables = standings(world, id);
                let variables = variables.each_ref().map(String::as_str);
                mind.speech.prepare(world, &mind.character, &[occasion, "level_end"], &variables);
            }
        });
    }
}

pub(super) fn notice_death(world: &mut World, victim: ClientId, hit: &Hit) {
    if !may_chat(world) {
        return;
    }
    let special = DEATHS.iter().find(|row| row.0 == hit.means);
    let Some(killer) = hit.attacker.filter(|&killer| killer != victim) else {
        let occasion = special.map_or("death_suicide", |row| row.1);
        let witness = any_other(world, victim);
        react(world, victim, Trait::CHAT_ON_DEATH, |_| vec![occasion], &[&witness]);
        let name = plain_name(world, victim);
        for id in world.clients.matching(|client| client.bot.is_some()) {
            let mind = world.clients[id].bot.as_ref().and_then(|bot| bot.mind.as_ref());
            if mind.and_then(|mind| mind.wits.senses.foe).is_some_and(|foe| foe.id == victim.entity()) {
                react(world, id, Trait::CHAT_ON_SUICIDE, |_| vec!["enemy_suicide", "kill_suicide"], &[&name]);
            }
        }
        return;
    };
    let weapon = weapon_name(world, killer);
    if teams::are_mates(world, victim, killer) {
        for (speaker, other, occasion) in
            [(killer, victim, "kill_teammate"), (victim, killer, "death_teammate")]
        {
            react(world, speaker, Trait::CHAT_ON_DEATH, |_| vec![occasion], &[&plain_name(world, other)]);
        }
        return;
    }
    let mut turns = [
        (victim, killer, Trait::CHAT_ON_DEATH, special.map(|row| row.1), ["death_praise", "death_insult"]),
        (killer, victim, Trait::CHAT_ON_KILL, special.and_then(|row| row.2), ["kill_praise", "kill_insult"]),
    ];
    // Whoever is first leaves the other no room.
    turns.rotate_left(world.level.random.below(2));
    for (speaker, other, tendency, special, usual) in turns {
        let occasions = |rude: bool| special.into_iter().chain([usual[usize::from(rude)]]).collect();
        react(world, speaker, tendency, occasions, &[&plain_name(world, other), weapon]);
    }
}

pub(super) fn notice_hit(world: &mut World, victim: ClientId, hit: &Hit) {
    let Some(attacker) = hit.attacker.filter(|&attacker| attacker != victim && may_chat(world)) else {
        return;
    };
    if teams::are_mates(world, victim, attacker) {
        return;
    }
    let interrupted = with_mind(world, victim, |mind, _| {
        let interrupted = mind.speech.line.take_if(|line| line.typed_at.is_some()).is_some();
        mind.speech.quiet_until *= i32::from(!interrupted);
        interrupted
    });
    // Hits come by the dozen, and few are worth a word.
    let (speaker, other, tendency, occasion) = match world.level.random.below(100) {
        _ if interrupted == Some(true) => (victim, attacker, Trait::CHAT_ON_INTERRUPTION, "hit_talking"),
        0 => (victim, attacker, Trait::CHAT_ON_WOUND, "hit_nodeath"),
        1 => (attacker, victim, Trait::CHAT_ON_HIT, "hit_nokill"),
        _ => return,
    };
    let variables = [&plain_name(world, other), weapon_name(world, attacker)];
    react(world, speaker, tendency, |_| vec![occasion], &variables);
}

/// Somebody has said `message`, and one bot of the `audience` may answer: the one spoken to, or any.
pub(super) fn respond(
    world: &mut World,
    speaker: ClientId,
    channel: Channel,
    audience: &[ClientId],
    message: &str,
) {
    if !may_chat(world) {
        return;
    }
    let private = matches!(channel, Channel::Private(_));
    let lowered = message.to_ascii_lowercase();
    let named = audience.iter().find(|&&id| lowered.contains(&plain_name(world, id).to_ascii_lowercase()));
    let Some(&id) = named.or_else(|| world.level.random.pick(audience)) else { return };
    let by_person = world.clients[speaker].bot.is_none();
    let spoken_to = by_person && (named.is_some() || private);
    // Bots would otherwise answer each other for ever.
    if !by_person && !world.level.random.chance(0.15) {
        return;
    }
    with_mind(world, id, |mind, world| {
        if by_person && mind.speech.line.is_none() {
            let common = &mut world.level.bots.quiet_until;
            if *common - world.time <= COMMON_PAUSE - SHORT_PAUSE {
                *common = world.time;
            }
            mind.speech.quiet_until *= i32::from(!spoken_to);
        }
        if !mind.speech.feels_like(world, &mind.character, Trait::REPLIES) {
            return;
        }
        let [own_name, their_name] = [id, speaker].map(|id| plain_name(world, id));
        let mut variables = [None; 8];
        (variables[6], variables[7]) = (Some(own_name.as_str()), Some(their_name.as_str()));
        for _ in 0..ATTEMPTS {
            let seed = world.level.random.bits();
            let wording = Wording { variables: &variables, synonyms: PLAIN | REPLYING, seed };
            let reply = || bots::reply(message, &own_name, mind.character.gender(), &wording);
            let Some(text) = consult(world, "rchat.c", reply).flatten() else { return };
            if world.level.bots.echoes.admit(text.clone(), world.time) {
                return mind.speech.intend(
                    world,
                    text,
                    if private { Channel::Private(speaker) } else { channel },
                );
            }
        }
    });
}

/// Has a client, if it is a bot and feels like it, prepare a line. `occasions` is told whether it is to be
/// rude.
fn react(
    world: &mut World,
    id: ClientId,
    tendency: Trait,
    occasions: impl FnOnce(bool) -> Vec<&'static str>,
    variables: &[&str],
) {
    with_mind(world, id, |mind, world| {
        if mind.speech.feels_like(world, &mind.character, tendency) {
            let rude = world.level.random.chance(mind.character.get(Trait::INSULTS));
            mind.speech.prepare(world, &mind.character, &occasions(rude), variables);
        }
    });
}

fn may_chat(world: &World) -> bool {
    world.cvars.bot_no_chat.get() == 0 && world.level.ranking.len() > 1
}

pub(super) fn plain_name(world: &World, id: ClientId) -> String {
    text::strip_colors(&world.clients[id].name)
}

fn weapon_name<'w>(world: &World<'w>, id: ClientId) -> &'w str {
    world.rules.weapons.get(Weapon(world.clients[id].state.weapon)).map_or("gun", |spec| spec.name)
}

fn any_other(world: &mut World, id: ClientId) -> String {
    let others: Vec<_> = world.clients.connected().filter(|&other| other != id).collect();
    world.level.random.pick(&others).map_or("somebody".to_owned(), |&other| plain_name(world, other))
}

fn map_title(world: &World) -> String {
    let title = text::strip_colors(&world.server.configstring(configstring::MESSAGE));
    if title.trim().is_empty() { cvars::engine("mapname") } else { title }
}

/// The variables of lines about the match: the bot, an opponent, the leader, the last, and the map.
fn standings(world: &mut World, id: ClientId) -> [String; 5] {
    let ranking = scores::standings(world);
    let [first, last] = [ranking.first(), ranking.last()].map(|it| plain_name(world, *it.unwrap_or(&id)));
    [plain_name(world, id), any_other(world, id), first, last, map_title(world)]
}
