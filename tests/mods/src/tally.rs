//! A small game that can be saved: `count` adds to a tally, which configstring 20 shows. It goes wrong as its
//! cvars say. Scenarios edit its code by changing the bytes of [`EDITABLE`].

#![no_main]

mod misdeeds;

use std::hint::black_box;

use harena_sdk::console::{self, Args};
use harena_sdk::game::{Audience, Body, Game, Restore, Server, Start};
use harena_sdk::glam::Vec3;
use harena_sdk::save::{SaveError, Saved};
use harena_sdk::{
    Bounds, ClientId, Contents, Cvar, CvarFlags, EntityId, EntityState, Info, PlayerState, Shape,
    UserCommand, files, get_cvar, log, set_cvar, text,
};

static EDITABLE: [u8; 16] = *b"step=1, schema=1";

const CRATE: EntityId = EntityId(100);
const PLACE: Vec3 = Vec3::new(-510.0, 768.0, 40.0);

struct Tally {
    count: u32,
    step: Cvar<i32>,
}

fn edited(index: usize) -> u8 {
    black_box(&EDITABLE)[index] - b'0'
}

impl Tally {
    fn new(server: &mut Server, count: u32) -> Self {
        Cvar::<String>::new("tally_mode", "old", CvarFlags::LATCH, "");
        Cvar::<String>::new("tally_password", "", CvarFlags::empty(), "");
        console::register_command("count", "Add to the tally");
        let shape = Shape::Box(Bounds { min: Vec3::splat(-8.0), max: Vec3::splat(8.0) });
        server.link(
            CRATE,
            &Body { origin: PLACE, angles: Vec3::ZERO, shape, contents: Contents::BODY, owner: None },
        );
        server.publish_entity(&EntityState { number: CRATE, ..EntityState::default() }, Audience::Everybody);
        Self { count, step: Cvar::plain("tally_step", edited(5).into(), "") }
    }
}

/// Changes all that a game can.
fn make_a_mess(server: &mut Server) {
    server.unlink(CRATE);
    server.set_configstring(20, "spoiled").expect("room for it");
    server.set_userinfo(ClientId(0), &Info::parse("\\name\\spoiled")).expect("a client");
    server.print(None, "spoiled");
    server.add_bot();
    server.drop_client(ClientId(1), "spoiled");
    set_cvar("sv_hostname", "spoiled").expect("a plain cvar");
    console::register_command("spoiled", "");
    console::run("echo spoiled").expect("room for a command");
    files::write("spoiled.txt", b"").ok();
}

impl Game for Tally {
    fn init(server: &mut Server, _: Start) -> Self {
        Self::new(server, 0)
    }

    fn save(&mut self, _: &mut Server) -> Result<Saved, SaveError> {
        misdeeds::obey_cvar("game_at_save");
        Saved::new(edited(15).into(), &self.count)
    }

    fn restore(server: &mut Server, restore: Restore) -> Result<Self, SaveError> {
        let mut tally = Self::new(server, 0);
        if get_cvar("messy").is_some() {
            make_a_mess(server);
        }
        misdeeds::obey_cvar("game_at_restore");
        tally.count = restore.saved.read(edited(15).into())?;
        Ok(tally)
    }

    fn client_connect(&mut self, _: &mut Server, client: ClientId, _: bool, _: bool) -> Result<(), String> {
        log!("client {} connects", client.0);
        Ok(())
    }

    fn client_resume(&mut self, _: &mut Server, client: ClientId, _: UserCommand) {
        log!("client {} resumes", client.0);
    }

    fn client_disconnect(&mut self, _: &mut Server, client: ClientId) {
        log!("client {} leaves", client.0);
    }

    fn client_think(&mut self, server: &mut Server, client: ClientId, command: UserCommand) {
        let state =
            PlayerState { command_time: command.server_time, client: client.0.into(), ..Default::default() };
        server.publish_player(client, &state);
    }

    fn console_command(&mut self, server: &mut Server, args: &Args) -> bool {
        match args.name().as_str() {
            "count" => {
                self.count += self.step.get().unsigned_abs();
                server.set_configstring(20, &self.count.to_string()).expect("room for it");
                log!("counted {}, crate {}", self.count, !server.contents_at(PLACE, None).is_empty());
            }
            "gorge" => (0..text::integer(args.get(1))).for_each(|_| drop(files::read("meal.dat"))),
            "peek" => log!("read {}", files::read(args.get(1)).is_ok()),
            "order" => log!("ordered {}", console::run(&args.rest(1)).is_ok()),
            "toil" => log!("{}", toil(text::integer(args.get(1)).unsigned_abs())),
            _ => return misdeeds::obey("misbehave", args),
        }
        true
    }
}

#[inline(never)]
fn toil(rounds: u32) -> u32 {
    (0..rounds).fold(1, |sum: u32, round| black_box(sum.wrapping_mul(31) ^ round))
}

harena_sdk::export_game!(Tally);
