//! Console commands.

use harena_sdk::cgame::connection;
use harena_sdk::console::{self, Args};
use harena_sdk::{ClientId, log, text};
use harena_shared::prelude::*;
use harena_shared::{Persistant, Stat};

use crate::squad::{self, Task};
use crate::{Registry, Stage, hud};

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

pub(crate) const fn command(help: &'static str, run: CommandHandler) -> Command {
    Command { help, run }
}

#[rustfmt::skip]
pub(crate) const STOCK: &[(&str, Command)] = &[
    ("+scores", command("Shows the scoreboard while held.", |stage, _| stage.state.scores.held = true)),
    ("-scores", command("Hides the scoreboard.", |stage, _| stage.state.scores.held = false)),
    ("viewpos", command("Prints where the eye is, and its yaw.", print_view)),
    ("printscores", command("Prints the scores that +scores last fetched.", print_scores)),
    ("printstatus", command("Prints the player's health, armour, weapon, ammunition and score.", print_status)),
    ("clients", command("Prints the slot, score, ping and name of each player.", print_clients)),
    ("+acc", command("Shows each weapon's accuracy while held.", |stage, _| stage.state.scores.accuracy_held = true)),
    ("-acc", command("Hides the accuracy.", |stage, _| stage.state.scores.accuracy_held = false)),
    ("sizeup", command("Enlarges the view by a tenth of the screen.", |stage, _| hud::resize_view(stage, 10))),
    ("sizedown", command("Shrinks the view by a tenth of the screen.", |stage, _| hud::resize_view(stage, -10))),

    ("tell_target", command("Chats to the player under the crosshair.", |stage, args| address("tell", target(stage), &args.rest(1)))),
    ("tell_attacker", command("Chats to the last attacker.", |stage, args| address("tell", attacker(stage), &args.rest(1)))),
    ("vtell_target", command("Sends a voice chat to the player under the crosshair.", |stage, args| address("vtell", target(stage), args.get(1)))),
    ("vtell_attacker", command("Sends a voice chat to the last attacker.", |stage, args| address("vtell", attacker(stage), args.get(1)))),
    ("tcmd", command("Gives order NUMBER, from 0 to 6, to the player under the crosshair.", |stage, args| address("gc", target(stage), args.get(1)))),

    ("nextteammember", command("Chooses the next teammate for nextOrder.", |stage, _| squad::select(&mut stage.state, true))),
    ("prevteammember", command("Chooses the teammate before.", |stage, _| squad::select(&mut stage.state, false))),
    ("nextorder", command("Chooses the next order, which is given after three seconds.", |stage, _| squad::choose_order(&mut stage.state))),
    ("confirmorder", command("Accepts the last order.", |stage, _| squad::answer(&mut stage.state, true))),
    ("denyorder", command("Refuses the last order.", |stage, _| squad::answer(&mut stage.state, false))),
    ("taskoffense", command("Tells the team that the player attacks.", |stage, _| squad::take_task(&mut stage.state, Task::Offense))),
    ("taskdefense", command("Tells the team that the player defends.", |stage, _| squad::take_task(&mut stage.state, Task::Defense))),
    ("taskpatrol", command("Tells the team that the player patrols.", |stage, _| squad::take_task(&mut stage.state, Task::Patrol))),
    ("taskcamp", command("Tells the team that the player camps.", |stage, _| squad::take_task(&mut stage.state, Task::Camp))),
    ("taskfollow", command("Tells the team that the player follows.", |stage, _| squad::take_task(&mut stage.state, Task::Follow))),
    ("taskretrieve", command("Tells the team that the player is after its flag.", |stage, _| squad::take_task(&mut stage.state, Task::Retrieve))),
    ("taskescort", command("Tells the team that the player covers its carrier.", |stage, _| squad::take_task(&mut stage.state, Task::Escort))),
    ("taskownflag", command("Tells the team that the player has the flag.", |_, _| connection::send_command("vsay_team ihaveflag"))),
    ("tasksuicide", command("Tells the bot under the crosshair to end its life.", |stage, _| address("tell", target(stage), "suicide"))),
    ("taunttaunt", command("Taunts as suits the moment.", |_, _| connection::send_command("vtaunt"))),
    ("tauntpraise", command("Praises a shot.", |_, _| connection::send_command("vsay praise"))),
    ("tauntkillinsult", command("Mocks a victim.", |_, _| connection::send_command("vsay kill_insult"))),
    ("tauntdeathinsult", command("Mocks a killer.", |_, _| connection::send_command("vsay death_insult"))),
    ("tauntgauntlet", command("Mocks a victim of the gauntlet.", |_, _| connection::send_command("vsay kill_gauntlet"))),
];

/// These go to the server, and are listed here only for completion.
const GAME_COMMANDS: &[(&str, &str)] = &[
    ("addbot", "Adds a computer opponent: addbot NAME [SKILL]."),
    ("callteamvote", "Starts a vote within the team: callteamvote leader NAME."),
    ("callvote", "Starts a vote. Without arguments, lists what can be voted on."),
    ("follow", "Watches a player: follow NAME."),
    ("follownext", "Watches the next player."),
    ("followprev", "Watches the one before."),
    ("getmappage", "Asks for a page of the maps that can be voted for: getmappage NUMBER."),
    ("give", "Cheat: gives an item, or all."),
    ("god", "Cheat: takes no damage."),
    ("kill", "Ends the player's life."),
    ("levelshot", "Cheat: takes the map's picture for the menus."),
    ("noclip", "Cheat: flies through walls."),
    ("notarget", "Cheat: is ignored by bots."),
    ("say", "Chats to everybody."),
    ("say_team", "Chats to the team."),
    ("setviewpos", "Cheat: teleports to X Y Z YAW."),
    ("team", "Joins a side: free, red, blue or spectator."),
    ("teamtask", "Takes a task in the team, from 0 to 7."),
    ("teamvote", "Votes yes or no within the team."),
    ("tell", "Chats to one player: tell NUMBER TEXT."),
    ("vosay", "Like vsay, without the text."),
    ("vosay_team", "Like vsay_team, without the text."),
    ("vote", "Votes yes or no."),
    ("votell", "Like vtell, without the text."),
    ("vsay", "Sends a voice chat to everybody: vsay PHRASE."),
    ("vsay_team", "Sends a voice chat to the team: vsay_team PHRASE."),
    ("vtaunt", "Taunts as suits the moment."),
    ("vtell", "Sends a voice chat to one player: vtell NUMBER PHRASE."),
    ("where", "Prints where the server has the player."),
];

pub(crate) fn register(registry: &Registry) {
    let own = registry.commands.iter().map(|(&name, command)| (name, command.help));
    let remote = GAME_COMMANDS.iter().copied().filter(|(name, _)| !registry.commands.contains_key(name));
    own.chain(remote).for_each(|(name, help)| console::register_command(name, help));
}

fn target(stage: &Stage) -> Option<ClientId> {
    stage.state.notices.crosshair_player(stage.state.time)
}

fn attacker(stage: &Stage) -> Option<ClientId> {
    stage.state.notices.last_attacker(&stage.state.player)
}

/// Sends a command that takes a player and a text, if there is such a player.
fn address(command: &str, player: Option<ClientId>, words: &str) {
    if let Some(player) = player {
        connection::send_command(&format!("{command} {} {}", player.0, text::quote(words)));
    }
}

fn print_clients(stage: &mut Stage, _: &Args) {
    log!("slot score ping name");
    for (client, info) in stage.state.server.clients() {
        let row = stage.state.scores.row(client);
        let [score, ping] = [row.map(|row| row.score), row.and_then(|row| row.ping)]
            .map(|number| number.map_or("-".to_owned(), |number| number.to_string()));
        log!("{:>4} {score:>5} {ping:>4} {}", client.0, info.name);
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
