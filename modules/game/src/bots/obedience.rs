//! Acting on what a person says to the bots of the same team, in words or by voice command.

use glam::Vec3;
use harena_sdk::ClientId;

use super::charges::{self, Job};
use super::radio::{self, Line};
use super::roles::Role;
use super::sentences::{self, Sentence, Verb, normalize};
use super::side;
use super::sites::{self, Site};
use super::situation::Situation;
use super::speech::plain_name;
use crate::combat::death;
use crate::{World, teams};

/// Each voice command, as a sentence.
const VOICES: [(&str, &str); 14] = [
    ("getflag", "get the flag"),
    ("offense", "attack"),
    ("defend", "defend"),
    ("defendflag", "defend"),
    ("patrol", "roam"),
    ("camp", "camp here"),
    ("followme", "follow me"),
    ("followflagcarrier", "follow the carrier"),
    ("returnflag", "return the flag"),
    ("startleader", "I am the leader"),
    ("stopleader", "I resign"),
    ("whoisleader", "who is the leader"),
    ("wantondefense", "I want to defend"),
    ("wantonoffense", "I want to attack"),
];
/// Words that may stand among the names of an address.
const FILLERS: [&str; 8] = ["and", "hey", "yo", "ok", "you", "should", "go", "now"];
const EVERYONE: [&str; 4] = ["everyone", "everybody", "all", "team"];
/// The most places of a patrol.
const MOST_STOPS: usize = 8;
/// For how many milliseconds a bot waits for a mate.
const WAITING: i32 = 60_000;

const WHO_IS: Line = Line("whois", "Who is {0}?");
const CANNOT_FIND: Line = Line("cannotfind", "I cannot find {0}.");

/// Why a bot cannot do as told, and the words that it trips over.
type Objection = (Line, String);

/// A person's words, and the bots of the team that have heard them.
struct Hearing<'a> {
    speaker: ClientId,
    audience: &'a [ClientId],
    /// They were spoken as a voice command, which is for all who hear it.
    aloud: bool,
}

/// Has the bots of `audience` act on a mate's message. Returns whether it was an order or a question for any.
pub(super) fn heed(world: &mut World, speaker: ClientId, audience: &[ClientId], message: &str) -> bool {
    Hearing { speaker, audience, aloud: false }.read(world, message)
}

/// The same for the voice command `id`.
pub(super) fn heed_voice(world: &mut World, speaker: ClientId, audience: &[ClientId], id: &str) {
    if let Some((_, message)) = VOICES.iter().find(|row| row.0.eq_ignore_ascii_case(id)) {
        Hearing { speaker, audience, aloud: true }.read(world, message);
    }
}

impl Hearing<'_> {
    fn read(&self, world: &mut World, message: &str) -> bool {
        if self.audience.is_empty() {
            return false;
        }
        let address = |sentence: Sentence| Some((self.addressees(world, &sentence.addressees)?, sentence));
        let reading = sentences::readings(message).into_iter().find_map(address);
        let reading = reading.or_else(|| address(sentences::by_template(message)?));
        reading.is_some_and(|(named, sentence)| self.act(world, &named, &sentence))
    }

    /// The mates whom an address names, unless it has words that name none.
    fn addressees(&self, world: &World, address: &str) -> Option<Vec<ClientId>> {
        let mates: Vec<_> = teams::members(world, world.clients[self.speaker].team).collect();
        let words: Vec<_> = address.split_whitespace().collect();
        let (mut rest, mut named) = (words.as_slice(), Vec::new());
        while let [word, ..] = *rest {
            let whole = (1..=rest.len()).rev().find_map(|count| {
                let name = rest[..count].join(" ");
                let called = |id: &ClientId| {
                    let client = &world.clients[*id];
                    let squad = client.bot.as_ref().and_then(|bot| bot.squad.as_ref());
                    normalize(&client.name) == name || squad == Some(&name)
                };
                Some((count, Vec::from_iter(mates.iter().copied().filter(called))))
                    .filter(|it| !it.1.is_empty())
            });
            let (count, ids) = match whole {
                Some(found) => found,
                None if FILLERS.contains(&word) => (1, Vec::new()),
                None if EVERYONE.contains(&word) => (1, self.audience.to_vec()),
                None => (1, vec![self.player(world, word, &mates)?]),
            };
            named.extend(ids);
            rest = &rest[count..];
        }
        named.sort_unstable();
        named.dedup();
        Some(named)
    }

    /// The one of `players` whose name is `words`, or else has them in it.
    fn player(&self, world: &World, words: &str, players: &[ClientId]) -> Option<ClientId> {
        if matches!(words, "i" | "me") {
            return Some(self.speaker).filter(|id| players.contains(id));
        }
        let names = players.iter().map(|&id| (id, normalize(&world.clients[id].name)));
        let fitting = names.filter(|(_, name)| name == words || words.len() > 2 && name.contains(words));
        fitting.min_by_key(|(_, name)| name.len()).map(|(id, _)| id)
    }

    fn act(&self, world: &mut World, named: &[ClientId], sentence: &Sentence) -> bool {
        let (speaker, team) = (self.speaker, world.clients[self.speaker].team);
        let leader = teams::leader(world, team);
        let spokesman = leader.filter(|id| self.audience.contains(id)).unwrap_or(self.audience[0]);
        let listener = self.audience.first().filter(|_| self.audience.len() == 1 && !self.aloud);
        match sentence.verb {
            Verb::Lead => self.appoint(world, named.first().or(listener).copied().unwrap_or(speaker)),
            Verb::Resign if leader == Some(named.first().copied().unwrap_or(speaker)) => {
                let heir = side::bots_in(world, team).into_iter().find(|&id| Some(id) != leader);
                self.appoint(world, heir.unwrap_or(speaker));
            }
            Verb::Resign => {}
            Verb::WhoLeads => match leader {
                Some(id) if id == spokesman => side::proclaim(world, id),
                Some(id) => {
                    radio::say(world, spokesman, None, Line("", "{0} leads."), &[&plain_name(world, id)])
                }
                None => {}
            },
            Verb::AskOrders => side::instruct(world, spokesman, speaker),
            Verb::Prefer(wish) => {
                if let Some(side) = side::of_mut(world, team) {
                    side.note_wish(speaker, wish);
                }
                self.answer(world, spokesman, Line("keepinmind", "Noted, {0}."), &plain_name(world, speaker));
            }
            Verb::Checkpoint => self.mark(world, spokesman, &sentence.object),
            _ => {
                let bots = self.choose(world, named, sentence.verb);
                for &bot in &bots {
                    self.obey(world, bot, sentence);
                }
                return !bots.is_empty();
            }
        }
        true
    }

    /// The bots that a sentence is for. An order to nobody in particular goes to the nearest that has none.
    fn choose(&self, world: &World, named: &[ClientId], verb: Verb) -> Vec<ClientId> {
        let audience = self.audience.iter().copied();
        if !named.is_empty() {
            return audience.filter(|id| named.contains(id)).collect();
        }
        if self.aloud || matches!(verb, Verb::Report | Verb::Locate | Verb::Dismiss | Verb::Rush) {
            return audience.collect();
        }
        let origin = world.clients[self.speaker].state.origin;
        let nearest = audience.min_by_key(|&id| {
            let client = &world.clients[id];
            let busy = client.bot.as_ref().is_some_and(|bot| bot.charge.is_some());
            (!client.is_alive(), busy, client.state.origin.distance(origin) as i32)
        });
        Vec::from_iter(nearest)
    }

    fn obey(&self, world: &mut World, id: ClientId, Sentence { verb, object, time, .. }: &Sentence) {
        match verb {
            Verb::Report => charges::report(world, id, self.speaker),
            Verb::Locate => sites::tell_whereabouts(world, id, self.speaker),
            Verb::Dismiss => {
                charges::dismiss(world, id);
                self.answer(world, id, Line("dismissed", "I am on my own, then."), "");
            }
            Verb::Suicide if world.clients[id].is_alive() && !world.level.phase.shows_scores() => {
                death::suicide(world, id);
            }
            Verb::Suicide => {}
            Verb::JoinSquad | Verb::LeaveSquad | Verb::NameSquad => {
                let Some(bot) = &mut world.clients[id].bot else { return };
                if *verb != Verb::NameSquad {
                    bot.squad = Some(object.clone()).filter(|name| !name.is_empty());
                }
                match bot.squad.clone() {
                    Some(name) => self.answer(world, id, Line("inteam", "I am in squad {0}."), &name),
                    None => self.answer(world, id, Line("noteam", "I am in no squad."), ""),
                }
            }
            _ => {
                let job = self.job(world, id, *verb, object).and_then(|job| feasible(world, id, job));
                if self.aloud {
                    radio::call(world, id, Some(self.speaker), if job.is_ok() { "yes" } else { "no" });
                }
                let time = time.or((*verb == Verb::Wait).then_some(WAITING));
                match job {
                    Ok(job) => charges::give(world, id, self.speaker, job, time),
                    Err((line, words)) => self.answer(world, id, line, &words),
                }
            }
        }
    }

    fn job(&self, world: &World, bot: ClientId, verb: Verb, object: &str) -> Result<Job, Objection> {
        let team = world.clients[bot].team;
        let situation = Situation::of(world, team);
        // "Help me near the quad": a bot knows where its mates are.
        let (person, near) =
            object.split_once(" near ").or(object.split_once(" at ")).unwrap_or((object, ""));
        let player = |mates: bool| {
            let players = world.clients.players().filter(|&id| id != bot);
            let players: Vec<_> = players.filter(|&id| teams::are_mates(world, bot, id) == mates).collect();
            let words = if person.is_empty() { "me" } else { person };
            self.player(world, words, &players).ok_or((WHO_IS, person.to_owned()))
        };
        let site = |words: &str| self.site(world, bot, words);
        let point = situation.points().find(|(_, it)| sites::is_called(it, object));
        let owner = sites::owner(object, team);
        let (of_flag, of_carrier) = (object.split(' ').any(|it| it == "flag"), object.ends_with("carrier"));
        Ok(match (verb, point) {
            (Verb::Hold | Verb::Defend | Verb::Attack | Verb::Fetch, Some((number, _))) => {
                Job::Play(Role::Hold(number))
            }
            (Verb::Play(role), _) => Job::Play(role),
            (Verb::Help | Verb::Accompany | Verb::Defend, _) if of_carrier => Job::Play(Role::Escort),
            (Verb::Kill | Verb::Attack | Verb::Fetch, _) if of_carrier => Job::Play(Role::Retrieve),
            (Verb::Kill, _) if of_flag => Job::Play(Role::Retrieve),
            (Verb::Fetch | Verb::Hold, _) if of_flag => {
                let ours = object.ends_with(" back") || owner == Some(team) && object != "flag";
                Job::Play(if ours { Role::Retrieve } else { Role::Attack })
            }
            (Verb::Defend | Verb::Accompany, _) if owner == Some(team) => Job::Play(Role::Defend),
            (Verb::Defend, _) if object.is_empty() => Job::Play(Role::Defend),
            (Verb::Attack, _) if object.is_empty() || owner.is_some() => Job::Play(Role::Attack),
            (Verb::Help, _) => Job::Help(player(true)?),
            (Verb::Accompany, _) => Job::Accompany(player(true)?),
            (Verb::Guide, _) => Job::Guide(player(true)?),
            (Verb::Kill | Verb::Attack, _) => Job::Kill(player(false)?),
            (Verb::Defend | Verb::Hold, _) => {
                site(object).map(Job::Defend).or_else(|why| player(true).map(Job::Accompany).or(Err(why)))?
            }
            (Verb::Rush, _) => Job::Rush(site("base")?),
            (Verb::Wait, _) => Job::Camp(site(if near.is_empty() { "there" } else { near })?),
            (Verb::Fetch, _) => {
                let (site, item) = sites::item(world, bot, object).ok_or((CANNOT_FIND, object.to_owned()))?;
                Job::Fetch(site, item)
            }
            (Verb::Patrol, _) => Job::Patrol(self.beat(world, bot, object)?),
            _ => Job::Camp(site(object)?),
        })
    }

    fn site(&self, world: &World, bot: ClientId, words: &str) -> Result<Site, Objection> {
        let words =
            ["near ", "at ", "by ", "over "].iter().fold(words, |it, word| it.trim_start_matches(word));
        let place_of = |id: ClientId| Ok(Site::new("spot", world.clients[id].state.origin));
        match words {
            "" | "here" | "me" | "to me" | "this position" | "location" => place_of(self.speaker),
            "there" | "position" | "your position" => place_of(bot),
            _ => sites::find(world, bot, words).ok_or((CANNOT_FIND, words.to_owned())),
        }
    }

    /// The stops of a patrol. With only one named, the other is where the bot stands.
    fn beat(&self, world: &World, bot: ClientId, words: &str) -> Result<Vec<Site>, Objection> {
        let words = words.trim_end_matches(" to start");
        let stops = words.split(" to ").flat_map(|it| it.split(" and "));
        let stops = stops.filter(|it| !["back", "loop", "reverse"].contains(it)).take(MOST_STOPS);
        let mut sites = stops.map(|it| self.site(world, bot, it)).collect::<Result<Vec<_>, _>>()?;
        if sites.len() < 2 {
            sites.push(self.site(world, bot, "there")?);
        } else if words.ends_with(" reverse") {
            sites.extend(sites[1..sites.len() - 1].iter().rev().cloned().collect::<Vec<_>>());
        }
        Ok(sites)
    }

    /// Notes a checkpoint from "NAME is here" or "NAME is at X Y Z".
    fn mark(&self, world: &mut World, bot: ClientId, words: &str) {
        let speaker = &world.clients[self.speaker];
        let (team, (name, position)) = (speaker.team, words.split_once(" is ").unwrap_or((words, "here")));
        let numbers = position.split([' ', '(', ')']).filter_map(|word| word.parse::<f32>().ok());
        let given = <[f32; 3]>::try_from(numbers.collect::<Vec<_>>()).ok().map(Vec3::from);
        let place = if position == "here" { Some(speaker.state.origin) } else { given };
        let place = place.filter(|it| it.abs().cmplt(Vec3::splat(1e6)).all() && !name.is_empty());
        match place.zip(side::of_mut(world, team)) {
            Some((place, side)) => {
                side.set_checkpoint(name, place);
                let line = Line("checkpoint_confirm", "Checkpoint {0} is at {1}.");
                radio::say(world, bot, Some(self.speaker), line, &[name, &place.as_ivec3().to_string()]);
            }
            None => self.answer(world, bot, Line("checkpoint_invalid", "That is no checkpoint."), ""),
        }
    }

    /// Passes the lead on. Only a vote takes it from another person.
    fn appoint(&self, world: &mut World, heir: ClientId) {
        let leader = teams::leader(world, world.clients[self.speaker].team);
        if leader.is_none_or(|id| id == self.speaker || world.clients[id].bot.is_some()) {
            teams::set_leader(world, heir);
        }
    }

    fn answer(&self, world: &mut World, bot: ClientId, line: Line, words: &str) {
        radio::say(world, bot, Some(self.speaker), line, &[words]);
    }
}

/// Refuses a role that the match has no use for.
fn feasible(world: &World, bot: ClientId, job: Job) -> Result<Job, Objection> {
    let situation = Situation::of(world, world.clients[bot].team);
    let lacking = match job {
        _ if situation.points().next().is_some() => return Ok(job),
        Job::Play(Role::Defend) if situation.ward.is_none() => "base to defend",
        Job::Play(Role::Escort | Role::Retrieve) if situation.goal.is_none() => "flag",
        _ => return Ok(job),
    };
    Err((Line("", "We have no {0}."), lacking.to_owned()))
}
