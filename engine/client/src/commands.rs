//! The client's console commands, and where unknown ones go.

use harena_common::Common;
use harena_console::{Command, Commands, ModuleKind, Rights};
use harena_formats::text;
use harena_vm::host::Phase;
use harena_vm::{CgameCall, Lendable, Reply, UiCall};

use crate::client::Shared;
use crate::console::Line;
use crate::input::{Binds, Buttons};
use crate::{Client, demo, display, hearing, network};

pub(crate) type Run = fn(&mut Client, &mut Shared, &Command);

const COMMANDS: &[(&str, &str, Run)] = &[
    ("connect", "Join a server: connect [-4|-6] <host>[:port]", network::connect),
    ("reconnect", "Join the last server again", |client, common, _| client.reconnect(common)),
    ("rcon", "Run a command on a server, with rconPassword: rcon <command>", network::rcon),
    ("clientinfo", "Show the connection and the userinfo", network::describe),
    ("configstrings", "List the strings that the server shares", network::list_configstrings),
    ("record", "Record the match as a demo: record [name]", demo::record),
    ("stoprecord", "End the recording", demo::stop_recording),
    ("demo", "Play a demo: demo <name>", demo::play),
    ("condump", "Write the console's text to a .txt file: condump <file>", dump_console),
    ("disconnect", "Leave the match, or end a cinematic", disconnect),
    ("cmd", "Send a command to the server: cmd <command>", send),
    ("toggleconsole", "Open or close the console", toggle_console),
    ("togglemenu", "Open or close the menu in a match", |client, common, _| client.toggle_menu(common)),
    ("messagemode", "Type something to say", |client, common, _| chat(client, common, "say")),
    ("messagemode2", "Type something to say to the team", |client, common, _| {
        chat(client, common, "say_team")
    }),
    ("messagemode3", "Type something to tell the player in the crosshair", |client, common, _| {
        tell(client, common, CgameCall::CrosshairPlayer)
    }),
    ("messagemode4", "Type something to tell the last attacker", |client, common, _| {
        tell(client, common, CgameCall::LastAttacker)
    }),
    ("clear", "Empty the console", |_, common, _| common.log.clear()),
    ("centerview", "Look level", center_view),
    ("writeconfig", "Write the settings and binds to a config file: writeconfig <file>", write_config),
    ("importconfig", "Take over the binds and settings of OpenArena or Quake III", |_, common, command| {
        common.import_config(command)
    }),
    ("game_restart", "Leave the match and change to a mod; with no name, to the base game", restart_game),
];

fn all() -> impl Iterator<Item = &'static (&'static str, &'static str, Run)> {
    [COMMANDS, demo::COMMANDS, display::COMMANDS, hearing::COMMANDS].into_iter().flatten()
}

pub(crate) fn declare(commands: &mut Commands) {
    all().for_each(|(name, help, _)| commands.declare(name, help));
    Binds::declare(commands);
    Buttons::declare(commands);
}

impl Client {
    /// Runs `command` if it is one of the client's, and returns whether it is.
    pub fn execute(&mut self, common: &mut Lendable<Common>, command: &Command) -> bool {
        match all().find(|(name, ..)| name.eq_ignore_ascii_case(command.args.name())) {
            Some((.., run)) => run(self, common, command),
            None => {
                let server = self.remote_server();
                return self.buttons.execute(&command.args)
                    || self.stage.browser.execute(common, command, server)
                    || self.stage.keyboard.binds.execute(common, command);
            }
        }
        true
    }

    /// Offers cgame a command that the engine does not know. Returns whether cgame did.
    pub fn offer_to_cgame(&mut self, common: &mut Lendable<Common>, command: &Command) -> bool {
        let reply =
            self.modules.call_cgame(common, &mut self.stage, CgameCall::ConsoleCommand(command.args.words()));
        self.check_modules(common);
        reply == Reply::Yes
    }

    /// Offers the ui a command that nobody else knows, and failing that sends it to the server. Returns
    /// whether either took it.
    pub fn offer_to_ui_or_server(&mut self, common: &mut Lendable<Common>, command: &Command) -> bool {
        let Command { args, .. } = command;
        let reply = self.modules.call_ui(common, &mut self.stage, UiCall::ConsoleCommand(args.words()));
        self.check_modules(common);
        let is_button = args.name().starts_with('+');
        // The release of an unknown button has been complained of at its press.
        if reply == Reply::Yes || args.name().starts_with('-') {
            return true;
        }
        let is_sent = !is_button && self.forward(common, args.line());
        // Only the server knows its commands, so this may be one of them.
        if is_sent
            && command.rights == Rights::Operator
            && self.console.is_open
            && common.commands.get(args.name()).is_none()
            && let Some(nearest) = common.nearest_name(args.name(), command.rights).map(str::to_owned)
        {
            common.println(format_args!("\"{}\" goes to the server; did you mean {nearest}?", args.name()));
        }
        is_sent
    }

    fn forward(&mut self, common: &mut Common, line: &str) -> bool {
        let has_match = self.stage.session().is_some();
        self.stage
            .link_mut()
            .filter(|_| has_match)
            .map(|link| link.send_command(common, line.trim()))
            .is_some()
    }
}

fn disconnect(client: &mut Client, common: &mut Shared, _: &Command) {
    client.stop_cinematic();
    client.leave(common, None);
}

fn send(client: &mut Client, common: &mut Shared, Command { args, .. }: &Command) {
    if !client.forward(common, &args.rest(1)) {
        common.println("cmd: there is no server");
    }
}

fn toggle_console(client: &mut Client, common: &mut Shared, command: &Command) {
    // No key runs its commands while the console is open, so that would be a module shutting the player out.
    if command.rights == Rights::Operator || !client.console.is_open {
        client.toggle_console(common);
    }
}

fn dump_console(client: &mut Client, common: &mut Shared, Command { args, rights }: &Command) {
    let name = args.get(1);
    let file = if name.contains('.') { name.to_owned() } else { format!("{name}.txt") };
    if name.is_empty() {
        return common.println("usage: condump <file>");
    } else if !file.to_ascii_lowercase().ends_with(".txt") {
        return common.warn(format_args!("{file}: the name must end in .txt"));
    }
    let lines: String = common.log.lines().map(|line| text::strip_colors(&line.text) + "\n").collect();
    if common.charge_disk(*rights, lines.len() as u64).is_ok() {
        match client.files_for(common, *rights).write(&file, &text::encode(&lines)) {
            Ok(()) => common.println(format_args!("Wrote {file}")),
            Err(error) => common.warn(error),
        }
    }
}

fn chat(client: &mut Client, common: &mut Shared, command: &str) {
    if client.phase() == Phase::Playing && !client.stage.plays_demo() {
        client.stage.keyboard.binds.release_all(common);
        client.chat = Some((command.to_owned(), Line::default()));
    }
}

fn tell(client: &mut Client, common: &mut Shared, question: CgameCall<'_>) {
    if let Reply::Player(slot) = client.modules.call_cgame(common, &mut client.stage, question) {
        chat(client, common, &format!("tell {slot}"));
    }
    client.check_modules(common);
}

fn center_view(client: &mut Client, _: &mut Shared, _: &Command) {
    if let Some(player) = client.player() {
        client.buttons.pitch = player.delta_angles[0] as f32 * -360.0 / 65536.0;
    }
}

fn write_config(client: &mut Client, common: &mut Shared, Command { args, .. }: &Command) {
    match args.get(1) {
        "" => common.println("usage: writeconfig <file>"),
        name => common
            .write_config(name, &client.stage.keyboard.binds.config())
            .unwrap_or_else(|it| common.warn(it)),
    }
}

fn restart_game(client: &mut Client, common: &mut Shared, command: &Command) {
    if command.rights != Rights::Operator && common.vfs.is_guest() {
        // A server's mod has no say in the player's own game.
        return client.leave(common, None);
    }
    if let Err(error) = common.cvars.set("fs_game", command.args.get(1), command.rights) {
        return common.warn(error);
    }
    if client.phase() != Phase::Disconnected {
        // A game must end in its own folder, which it has done by the time this runs again.
        client.leave(common, None);
        return common
            .buffer
            .insert(command.args.line(), command.rights)
            .unwrap_or_else(|error| common.warn(error));
    }
    change_game(client, common);
    client.restart_media(common);
    client.modules.forgive();
}

pub(crate) fn change_game(client: &mut Client, common: &mut Shared) {
    client.modules.stop(common, &mut client.stage);
    client.end_trial(common);
    client.save_settings(common);
    common.remount();
}

/// Whether `command` is the player's own. If not, it is refused with a warning.
pub(crate) fn is_players(common: &mut Common, Command { args, rights }: &Command) -> bool {
    if *rights != Rights::Operator {
        common.warn(format_args!("{} is not for {rights}", args.name()));
    }
    *rights == Rights::Operator
}

/// Whether a restart that `command` asks for would never end: OSP's cgame asks for one each time that it starts.
pub(crate) fn would_loop(client: &Client, command: &Command) -> bool {
    command.rights == Rights::Module(ModuleKind::Cgame) && client.modules.is_cgame_new(client.stage.now)
}
