//! Console commands.

use harena_sdk::console::{self, Args};
use harena_sdk::{log, text};
use harena_shared::prelude::*;
use harena_shared::{Persistant, Stat, Weapon};

use crate::{Registry, Stage};

/// Acts on a command. The first word is its name.
pub type CommandHandler = fn(&mut Stage, &Args);

/// A console command.
#[derive(Clone, Copy)]
pub struct Command {
    /// What `cmdlist` says of it.
    pub help: &'static str,
    /// What it does.
    pub run: CommandHandler,
}

const fn command(help: &'static str, run: CommandHandler) -> Command {
    Command { help, run }
}

pub(crate) const STOCK: &[(&str, Command)] = &[
    ("weapon", command("Selects the weapon with this number.", select_weapon)),
    ("weapnext", command("Selects the next weapon that has ammunition.", |stage, _| cycle_weapon(stage, 1))),
    ("weapprev", command("Selects the one before.", |stage, _| cycle_weapon(stage, -1))),
    ("+zoom", command("Zooms in while held.", |stage, _| stage.state.camera.zoomed = true)),
    ("-zoom", command("Zooms out again.", |stage, _| stage.state.camera.zoomed = false)),
    ("+scores", command("Shows the scoreboard while held.", |stage, _| stage.state.scores.held = true)),
    ("-scores", command("Hides the scoreboard.", |stage, _| stage.state.scores.held = false)),
    ("viewpos", command("Prints where the eye is, and its yaw.", print_view)),
    ("printscores", command("Prints the scores that +scores last fetched.", print_scores)),
    (
        "printstatus",
        command("Prints the player's health, armour, weapon, ammunition and score.", print_status),
    ),
];

/// These go to the server, and are listed here only for completion.
const GAME_COMMANDS: &[(&str, &str)] = &[
    ("addbot", "Adds a computer opponent: addbot NAME [SKILL]."),
    ("callvote", "Starts a vote."),
    ("follow", "Watches a player: follow NAME."),
    ("follownext", "Watches the next player."),
    ("followprev", "Watches the one before."),
    ("give", "Cheat: gives an item, or all."),
    ("god", "Cheat: takes no damage."),
    ("kill", "Ends the player's life."),
    ("noclip", "Cheat: flies through walls."),
    ("notarget", "Cheat: is ignored by bots."),
    ("say", "Chats to everybody."),
    ("say_team", "Chats to the team."),
    ("setviewpos", "Cheat: teleports to X Y Z YAW."),
    ("team", "Joins a side: free, red, blue or spectator."),
    ("tell", "Chats to one player: tell NUMBER TEXT."),
    ("vote", "Votes yes or no."),
];

pub(crate) fn register(registry: &Registry) {
    let own = registry.commands.iter().map(|(&name, command)| (name, command.help));
    let remote = GAME_COMMANDS.iter().copied().filter(|(name, _)| !registry.commands.contains_key(name));
    own.chain(remote).for_each(|(name, help)| console::register_command(name, help));
}

fn select_weapon(stage: &mut Stage, args: &Args) {
    let state = &mut stage.state;
    if args.count() < 2 {
        return log!("usage: weapon NUMBER");
    }
    if state.is_in_control() {
        state.selection.request(Weapon(text::integer(args.get(1))), &state.player, state.time);
    }
}

fn cycle_weapon(stage: &mut Stage, direction: i32) {
    let state = &mut stage.state;
    if state.is_in_control() {
        state.selection.cycle(direction, &state.player, &stage.registry, state.time);
    }
}

fn print_view(stage: &mut Stage, _: &Args) {
    let camera = &stage.state.camera;
    let [x, y, z] = camera.eye.origin.as_ivec3().to_array();
    log!("({x} {y} {z}) : {}", camera.angles.y as i32);
}

fn print_scores(stage: &mut Stage, _: &Args) {
    log!("Scoreboard:");
    for row in &stage.state.scores.rows {
        if let Some(info) = stage.state.server.client(row.client) {
            log!("{:>5} {:>4} {:>4} {}", row.score, row.ping.unwrap_or(-1), row.minutes, info.name);
        }
    }
    log!("");
}

fn print_status(stage: &mut Stage, _: &Args) {
    let player = &stage.state.player;
    log!(
        "health {} armor {} weapon {} ammo {} score {}",
        player.health(),
        player.stat(Stat::ARMOR),
        player.weapon,
        player.ammo(player.weapon()),
        player.persistant(Persistant::SCORE)
    );
}
