//! A game on the bare WIT of 0.1.0. The command `game_tour` makes every syscall.
//!
//! It publishes the same states as records and as words: entities 100 and 101, and even and odd players.

#![no_main]
#![allow(warnings, unsafe_code, clippy::all, reason = "it must outlast any lint")]

mod common;

wit_bindgen::generate!({ path: "../frozen/0.1/wit", world: "resumable-game" });

use common::{BOX, FALL, at, show};
use exports::harena::engine::{game_events, game_state};
use harena::engine::geometry::{Bounds, Shape, Vec3};
use harena::engine::navigation::{Hazard, Incidents, Stance, Stride, Travel, Walker};
use harena::engine::server::{Audience, EntityUpdate, PlayerUpdate};
use harena::engine::state::{EntityState, PlayerState, Trajectory, UserCommand};
use harena::engine::{bot_files, level, navigation, server};

struct Sample;

export!(Sample);

impl game_events::Guest for Sample {
    fn init(time: i32, _: u32, restart: bool) {
        show!(("init", time, restart););
        furnish();
    }

    fn shutdown(restart: bool) {
        show!(("shutdown", restart););
    }

    fn run_frame(_: i32) {}

    fn client_connect(client: u8, first_time: bool, bot: bool) -> Result<(), String> {
        show!(("connect", client, first_time, bot););
        if server::userinfo(client).contains("\\name\\stranger") {
            Err("No strangers".into())
        } else {
            Ok(())
        }
    }

    fn client_begin(client: u8, _: UserCommand) {
        show!(("begin", client););
        publish_player(client);
    }

    fn client_userinfo_changed(client: u8) {
        show!(("userinfo", client););
    }

    fn client_disconnect(client: u8) {
        show!(("disconnect", client););
    }

    fn client_command(client: u8, words: Vec<String>) {
        show!(("command", client, words););
    }

    fn client_think(client: u8, commands: Vec<UserCommand>) {
        if let Some(command) = commands.iter().find(|command| command.buttons != 0) {
            show!(("think", client, command.buttons, command.weapon, command.forward, command.right, command.up););
        }
    }

    fn console_command(words: Vec<String>) -> bool {
        common::answer("game_tour", &words, tour)
    }
}

impl game_state::Guest for Sample {
    fn save() -> Result<game_state::SavedState, String> {
        Ok(game_state::SavedState { schema: 7, data: vec![1, 2, 3] })
    }

    fn restore(_: i32, saved: game_state::SavedState, occasion: game_state::Occasion) -> Result<(), String> {
        show!(("restore", saved.schema, saved.data, occasion == game_state::Occasion::Load););
        furnish();
        Ok(())
    }

    fn client_resume(client: u8, _: UserCommand) {
        show!(("resume", client););
        publish_player(client);
    }
}

/// Gives each number of a state its own place in it.
struct Places(i32);

impl Places {
    fn next(&mut self) -> i32 {
        self.0 += 1;
        self.0
    }

    fn vec3(&mut self) -> Vec3 {
        at(self.next() as f32, self.next() as f32, self.next() as f32)
    }

    fn list(&mut self) -> Vec<i32> {
        (0..16).map(|_| self.next()).collect()
    }

    fn trajectory(&mut self) -> Trajectory {
        Trajectory {
            kind: self.next(),
            time: self.next(),
            duration: self.next(),
            base: self.vec3(),
            delta: self.vec3(),
        }
    }
}

/// The same as words, given the places of the floats.
fn words(count: u32, floats: &[std::ops::Range<u32>]) -> Vec<u32> {
    let is_float = |place| floats.iter().any(|range| range.contains(&place));
    (0..count).map(|place| if is_float(place) { (place as f32).to_bits() } else { place }).collect()
}

fn furnish() {
    let crate_ = |entity| {
        let (origin, angles, shape) = (at(0.0, 0.0, 24.0), at(0.0, 0.0, 0.0), Shape::Aabb(BOX));
        level::BodyUpdate {
            entity,
            body: Some(level::Body { origin, angles, shape, contents: 1, owner: None }),
        }
    };
    level::link(&[100, 101, 102].map(crate_));

    let mut it = Places(0);
    let state = EntityState {
        number: 100,
        kind: it.next(),
        flags: it.next(),
        position: it.trajectory(),
        rotation: it.trajectory(),
        time: it.next(),
        time2: it.next(),
        origin: it.vec3(),
        origin2: it.vec3(),
        angles: it.vec3(),
        angles2: it.vec3(),
        other_entity: it.next(),
        other_entity2: it.next(),
        ground_entity: it.next(),
        constant_light: it.next(),
        loop_sound: it.next(),
        model: it.next(),
        model2: it.next(),
        client: it.next(),
        frame: it.next(),
        solid: it.next(),
        event: it.next(),
        event_parm: it.next(),
        powerups: it.next(),
        weapon: it.next(),
        legs_anim: it.next(),
        torso_anim: it.next(),
        generic: it.next(),
    };
    server::publish(&[EntityUpdate { state, audience: Audience::Everybody }], &[]);

    // Everybody is sent 101, and only client 1 is sent 102.
    let state = &words(52, &[6..12, 15..21, 23..35])[1..];
    server::publish_packed(&[&[2, 0, 0, 101], state, &[7, 0b10, 0, 102], state].concat(), &[]);
}

fn publish_player(client: u8) {
    if client % 2 == 1 {
        let mut state = words(112, &[5..11, 23..26, 37..40]);
        state[34] = client.into();
        return server::publish_packed(&[], &[&[client.into()], &state[..]].concat());
    }
    let mut it = Places(-1);
    let state = PlayerState {
        command_time: it.next(),
        move_kind: it.next(),
        bob_cycle: it.next(),
        move_flags: it.next(),
        move_time: it.next(),
        origin: it.vec3(),
        velocity: it.vec3(),
        weapon_time: it.next(),
        gravity: it.next(),
        speed: it.next(),
        delta_angles: (it.next(), it.next(), it.next()),
        ground_entity: it.next(),
        legs_timer: it.next(),
        legs_anim: it.next(),
        torso_timer: it.next(),
        torso_anim: it.next(),
        movement_dir: it.next(),
        grapple_point: it.vec3(),
        flags: it.next(),
        event_sequence: it.next(),
        events: (it.next(), it.next()),
        event_parms: (it.next(), it.next()),
        external_event: it.next(),
        external_event_parm: it.next(),
        client: it.next(),
        weapon: it.next(),
        weapon_state: it.next(),
        view_angles: it.vec3(),
        view_height: it.next(),
        damage_event: it.next(),
        damage_yaw: it.next(),
        damage_pitch: it.next(),
        damage_count: it.next(),
        stats: it.list(),
        persistant: it.list(),
        powerups: it.list(),
        ammo: it.list(),
        generic: it.next(),
        loop_sound: it.next(),
        jump_pad_entity: it.next(),
    };
    server::publish(&[], &[PlayerUpdate { client, state: PlayerState { client: client.into(), ..state } }]);
}

fn tour() {
    furnish();
    let bot = server::add_bot().expect("a free slot");
    let door = level::Body {
        origin: at(0.0, 0.0, 0.0),
        angles: at(0.0, 0.0, 0.0),
        shape: Shape::Inline(1),
        contents: 1,
        owner: None,
    };
    show! {
        server::set_userinfo(bot, "\\name\\helper");
        server::userinfo(bot);
        server::ping(bot);
        server::drop_client(bot, "is done");
        server::set_configstring(20, "twenty");
        server::set_configstring(0, "mine").is_err();
        server::configstring(20);
        server::send_command(None, "greet \"two words\"");

        level::map_entities()[0];
        level::inline_model_bounds(1);
        level::link(&[level::BodyUpdate { entity: 103, body: Some(door) }]);
        level::set_area_portal(103, true);
        level::cast(FALL, Some(101)).end;
        level::contents_at(at(0.0, 0.0, -8.0), None);
        level::entities_in_box(BOX).len();
        level::touches(BOX, 100);
        level::in_pvs(at(0.0, 0.0, 24.0), at(100.0, 0.0, 24.0));
    }
    navigate();
    chat();
}

fn navigate() {
    let (start, end, travel) = (at(-300.0, -300.0, 24.0), at(-100.0, -300.0, 24.0), Travel::all());
    let goal = Bounds { min: end, max: end };
    let walker = Walker {
        entity: 100,
        origin: start,
        velocity: at(0.0, 0.0, 0.0),
        view: at(0.0, 0.0, 0.0),
        stance: Stance::ON_GROUND,
        gravity: 800.0,
        speed: 320.0,
        time: 0,
        interval: 100,
    };
    let stride = Stride { heading: at(1.0, 0.0, 0.0), jump: false, crouch: false };
    let hazard = Hazard { origin: at(900.0, 900.0, 24.0), radius: 50.0 };
    show! {
        navigation::status();
        navigation::locate(goal).map(|spot| ("spot", spot.origin.x));
        navigation::sample(1, 2);
        navigation::travel_times(start, &[goal], travel);
        navigation::route(start, Bounds { min: at(900.0, 900.0, 24.0), max: at(900.0, 900.0, 24.0) }, travel, 4);
        navigation::detours(start, goal, travel);
        navigation::set_closed(&[BOX]);
        navigation::step_towards(walker, goal, travel, &[hazard]);
        navigation::step_along(walker, stride);
        navigation::predict(walker, Stride { jump: true, ..stride }, 500, Incidents::TAKE_OFF);
        navigation::forget(100);
    }
}

fn chat() {
    let wording = bot_files::Wording { variables: vec![Some("Ana".to_owned())], synonyms: 0, seed: 1 };
    show! {
        bot_files::character("bots/default_c.c", 4.0).map(|all| all[..3].to_vec());
        bot_files::weigh("weights.c", &[0], &["item_quad".to_owned(), "none".to_owned()], None);
        bot_files::breed("weights.c", "weights.c", 0.0, 1).is_ok();
        bot_files::compose("talk.c", "Pip", "greeting", &wording);
        bot_files::reply("ping", "Pip", bot_files::Gender::Female, &wording);
        bot_files::understand("follow Bo", 4, 0).map(|it| (it.kind, it.subkind, it.variables[0].clone()));
        bot_files::character("bots/nobody.c", 1.0).map(drop).map_err(|error| error.line);
    }
}
