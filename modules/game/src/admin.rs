//! The `!` commands, and the levels, bans and warnings in `admin.dat`, which is OpenArena's file.
//!
//! An admin is known by the `cl_guid` of its client. A mod asks what one may do with [`allows`].

mod archive;
mod bans;
mod book;
mod call;
mod commands;
mod discipline;
mod lists;
mod rights;
mod span;
pub(crate) mod visitors;

use harena_sdk::ClientId;
use harena_sdk::console::Args;
use serde::{Deserialize, Serialize};

use self::archive::Archive;
pub(crate) use self::bans::vote_out;
pub(crate) use self::commands::{register, run};
pub(crate) use self::discipline::is_muted;
pub use self::rights::{Flag, allows, level};
pub(crate) use self::rights::{GUID_LENGTH, is_guid, reserves, same_guid};
use self::visitors::Visitor;
use crate::client::{chat, conduct};
use crate::combat::Hit;
use crate::{Rule, World, filters};

/// What admins know of a match.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Admin {
    /// It belongs to the server, and so is read again and not saved with the match.
    #[serde(skip)]
    archive: Archive,
    visitors: Vec<Visitor>,
    /// Whose view is upside down.
    disoriented: Vec<ClientId>,
}

/// Keeps the banned out, and what admins have ordered in force.
pub(crate) struct Administration;

impl Rule for Administration {
    fn start(&self, world: &mut World) {
        refresh(world);
        filters::check(world);
    }

    fn restored(&self, world: &mut World) {
        refresh(world);
    }

    fn admit(&self, world: &mut World, client: ClientId) -> Result<(), String> {
        if filters::bars(world, client) {
            return Err("You are banned from this server.".to_owned());
        }
        bans::admit(world, client)
    }

    fn leave(&self, world: &mut World, client: ClientId) {
        world.level.admin.disoriented.retain(|&id| id != client);
    }

    fn death(&self, world: &mut World, victim: ClientId, hit: &Hit) {
        conduct::note_frag(world, victim, hit);
    }

    fn frame(&self, world: &mut World) {
        for index in 0..world.level.admin.disoriented.len() {
            discipline::roll_view(world, world.level.admin.disoriented[index], 180.0);
        }
    }
}

/// `a`, which says something to the admins alone.
pub(crate) fn confide(world: &mut World, id: ClientId, args: &Args) {
    let is_admin = allows(world, id, Flag::ADMIN_CHAT);
    if !is_admin && !world.cvars.public_admin_messages.get() {
        return world.tell(id, "Only admins may use a on this server.");
    }
    let Some(message) = chat::message(&args.rest(1)) else { return world.tell(id, "usage: a TEXT") };
    let line =
        format!("[{}] {}^7: ^6{message}", if is_admin { "ADMIN" } else { "PLAYER" }, world.clients[id].name);
    world.log(format_args!("adminmsg: {line}"));
    for listener in world.clients.in_match() {
        if listener == id || allows(world, listener, Flag::ADMIN_CHAT) {
            world.send(listener, &chat::command("chat", &line));
        }
    }
}

fn refresh(world: &mut World) {
    world.level.admin.archive.refresh(&world.cvars.admin_file.get());
}
