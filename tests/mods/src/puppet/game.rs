//! A game that does what `game_do` tells it to, with bare syscalls.

#![no_main]

mod dice;
mod script;
mod wild;

use harena_sdk::bindings::game::exports::harena::engine::game_events::Guest;
use harena_sdk::bindings::game::exports::harena::engine::game_state::{self, Occasion, SavedState};
use harena_sdk::bindings::game::harena::engine::{bot_files, level, navigation, server};

use self::dice::{Dice, Text};
use self::wild::{any, calls, geometry, list, records, rolls, state, texts};

const WORLD: &str = "game";

struct Puppet;

impl Guest for Puppet {
    fn init(_: i32, _: u32, _: bool) {
        script::at("init");
    }

    fn shutdown(_: bool) {
        script::at("shutdown");
    }

    fn run_frame(_: i32) {
        script::at("frame");
    }

    fn client_connect(_: u8, _: bool, _: bool) -> Result<(), String> {
        Ok(())
    }

    fn client_begin(_: u8, _: state::UserCommand) {}

    fn client_userinfo_changed(_: u8) {}

    fn client_disconnect(_: u8) {}

    /// Pastes a player's word into console text, as a game does with a vote.
    fn client_command(_: u8, words: Vec<String>) {
        script::commands::run(&format!("set vote {}", words.get(1).map_or("", String::as_str))).ok();
    }

    fn client_think(_: u8, _: Vec<state::UserCommand>) {}

    fn console_command(words: Vec<String>) -> bool {
        script::console_command(&words)
    }
}

impl game_state::Guest for Puppet {
    fn save() -> Result<SavedState, String> {
        Err("a puppet has no state".to_owned())
    }

    fn restore(_: i32, _: SavedState, _: Occasion) -> Result<(), String> {
        Err("a puppet has no state".to_owned())
    }

    fn client_resume(_: u8, _: state::UserCommand) {}
}

harena_sdk::bindings::game::export_game_world!(Puppet with_types_in harena_sdk::bindings::game);

rolls! {
    server::Audience => |dice| {
        let (client, clients) = (any(dice), u64::from(dice.below(u32::MAX)) << dice.below(33));
        dice.pick(&[
            Self::Nobody, Self::Nearby, Self::Everybody, Self::Only(client), Self::Except(client), Self::Portal,
            Self::NearbyAmong(clients), Self::AllAmong(clients),
        ])
    },
    navigation::Travel => |dice| if any(dice) { Self::all() } else { Self::from_bits_truncate(dice.below(u32::MAX)) },
    navigation::Stance => |dice| Self::from_bits_truncate(dice.below(256) as u8),
    navigation::Incidents => |dice| Self::from_bits_truncate(dice.below(256) as u8),
    bot_files::Gender => |dice| dice.pick(&[Self::Neuter, Self::Female, Self::Male]),
    bot_files::Wording => |dice| Self {
        variables: texts(dice, Text::Word).into_iter().map(|text| any::<bool>(dice).then_some(text)).collect(),
        synonyms: any(dice),
        seed: dice.below(u32::MAX),
    },
}

records! {
    server::EntityUpdate { state audience }
    server::PlayerUpdate { client state }
    level::Body { origin angles shape contents owner }
    level::BodyUpdate { entity body }
    navigation::Walker { entity origin velocity view stance gravity speed time interval }
    navigation::Stride { heading jump crouch }
    navigation::Hazard { origin radius }
}

fn call(name: &str, dice: &mut Dice) -> bool {
    calls!(name, {
        "server.publish" => server::publish(&list(dice), &list(dice)),
        "server.publish-packed" => server::publish_packed(&updates(dice, 55), &updates(dice, 113)),
        "server.configstring" => server::configstring(any(dice)),
        "server.set-configstring" => server::set_configstring(any(dice), &dice.text(Text::Info)),
        "server.userinfo" => server::userinfo(any(dice)),
        "server.set-userinfo" => server::set_userinfo(any(dice), &dice.text(Text::Info)),
        "server.ping" => server::ping(any(dice)),
        "server.send-command" => server::send_command(any(dice), &dice.text(Text::Word)),
        "server.drop-client" => server::drop_client(any(dice), &dice.text(Text::Word)),
        "server.add-bot" => server::add_bot(),
        "level.map-entities" => level::map_entities(),
        "level.inline-model-bounds" => level::inline_model_bounds(any(dice)),
        "level.link" => level::link(&list(dice)),
        "level.cast" => level::cast(any(dice), any(dice)),
        "level.contents-at" => level::contents_at(any(dice), any(dice)),
        "level.entities-in-box" => level::entities_in_box(any(dice)),
        "level.touches" => level::touches(any(dice), any(dice)),
        "level.in-pvs" => level::in_pvs(any(dice), any(dice)),
        "level.set-area-portal" => level::set_area_portal(any(dice), any(dice)),
        "navigation.status" => navigation::status(),
        "navigation.locate" => navigation::locate(any(dice)),
        "navigation.sample" => navigation::sample(any(dice), any(dice)),
        "navigation.travel-times" => navigation::travel_times(any(dice), &list(dice), any(dice)),
        "navigation.route" => navigation::route(any(dice), any(dice), any(dice), any(dice)),
        "navigation.detours" => navigation::detours(any(dice), any(dice), any(dice)),
        "navigation.set-closed" => navigation::set_closed(&list(dice)),
        "navigation.step-towards" => navigation::step_towards(any(dice), any(dice), any(dice), &list(dice)),
        "navigation.step-along" => navigation::step_along(any(dice), any(dice)),
        "navigation.forget" => navigation::forget(any(dice)),
        "navigation.predict" => navigation::predict(any(dice), any(dice), any::<i32>(dice) as u32, any(dice)),
        "bot-files.character" => bot_files::character(&dice.text(Text::Script), dice.float() / 20.0),
        "bot-files.weigh" => bot_files::weigh(&dice.text(Text::Script), &list(dice), &texts(dice, Text::Weight), any(dice)),
        "bot-files.breed" => bot_files::breed(&dice.text(Text::Script), &dice.text(Text::Script), any(dice), any(dice)),
        "bot-files.compose" => {
            bot_files::compose(&dice.text(Text::Script), "sarge", &dice.text(Text::Chat), &any(dice))
        },
        "bot-files.reply" => bot_files::reply(&dice.text(Text::Chat), &dice.text(Text::Chat), any(dice), &any(dice)),
        "bot-files.understand" => bot_files::understand(&dice.text(Text::Chat), dice.below(u32::MAX), any(dice)),
    })
}

fn obey(verb: &str, word: &str) -> Option<String> {
    match verb {
        "send" => server::send_command(None, word),
        "userinfo" => return Some(script::verdict(server::set_userinfo(0, word))),
        "show" => show(word.parse().expect("an entity")),
        "breach" if breach(word) => return Some("survived".to_owned()),
        _ => return None,
    }
    Some("yes".to_owned())
}

fn speck(entity: u16, x: f32, shape: geometry::Shape) -> level::BodyUpdate {
    let origin = geometry::Vec3 { x, y: 0.0, z: 0.0 };
    level::BodyUpdate {
        entity,
        body: Some(level::Body { origin, angles: origin, shape, contents: 0, owner: None }),
    }
}

/// Sends an entity to everybody.
fn show(number: u16) {
    level::link(&[speck(number, 0.0, geometry::Shape::Inline(1))]);
    let state = state::EntityState { number, ..any(&mut Dice::new(0)) };
    server::publish(&[server::EntityUpdate { state, audience: server::Audience::Everybody }], &[]);
}

/// A few of `length` words each, which start well enough to be read to their end.
fn updates(dice: &mut Dice, length: usize) -> Vec<u32> {
    let word = |at: usize| any::<u32>(dice) % if at % length < 4 { 8 } else { u32::MAX };
    (0..3 * length).map(word).collect()
}

fn breach(name: &str) -> bool {
    let door = geometry::Shape::Inline(1);
    calls!(name, {
        "client" => server::userinfo(200),
        "configstring" => server::configstring(1024),
        "entity" => level::link(&[speck(1024, 0.0, door)]),
        "inline" => level::link(&[speck(1, 0.0, geometry::Shape::Inline(9))]),
        "link" => level::link(&[speck(1, f32::NAN, door)]),
        "links" => level::link(&vec![speck(1, 0.0, door); 4097]),
        "point" => level::contents_at(geometry::Vec3 { x: f32::INFINITY, y: 0.0, z: 0.0 }, None),
    })
}
