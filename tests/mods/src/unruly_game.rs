//! A game written from nothing: players only float upwards. `misbehave WORD` makes it go wrong.

#![no_main]

mod misdeeds;

use harena_sdk::console::Args;
use harena_sdk::game::{Game, Server, Start};
use harena_sdk::glam::Vec3;
use harena_sdk::{ClientId, Contents, PlayerState, UserCommand, text};

struct Unruly;

impl Game for Unruly {
    fn init(_: &mut Server, _: Start) -> Self {
        misdeeds::obey_cvar("game_at_init");
        Self
    }

    fn client_connect(
        &mut self,
        server: &mut Server,
        client: ClientId,
        _: bool,
        _: bool,
    ) -> Result<(), String> {
        match server.userinfo(client).get("name") {
            Some("banned") => Err("Not you.".to_owned()),
            Some("bounced") => {
                server.drop_client(client, "was bounced");
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn client_think(&mut self, server: &mut Server, client: ClientId, command: UserCommand) {
        let (command_time, origin) = (command.server_time, Vec3::Z * command.server_time as f32);
        let state = PlayerState { command_time, origin, client: client.0.into(), ..PlayerState::default() };
        server.publish_player(client, &state);
    }

    fn client_command(&mut self, server: &mut Server, client: ClientId, args: &Args) {
        match args.name().as_str() {
            "leave" => server.drop_client(client, "was shown the door"),
            _ => server.print(Some(client), &format!("heard {}", args.0.join("|"))),
        }
    }

    fn console_command(&mut self, server: &mut Server, args: &Args) -> bool {
        match args.get(1) {
            "nan" => assert_eq!(server.contents_at(Vec3::NAN, None), Contents::empty()),
            "stranger" => server.print(Some(ClientId(200)), "hello"),
            "bot" => assert!(server.add_bot().is_some()),
            "lecture" => {
                (0..text::integer(args.get(2))).for_each(|line| server.print(None, &format!("{line:900}")))
            }
            "essay" => server.set_configstring(30, &"long ".repeat(900)).expect("room for it"),
            _ => {}
        }
        misdeeds::obey("misbehave", args)
    }

    fn shutdown(&mut self, _: &mut Server, _: bool) {
        misdeeds::obey_cvar("game_at_shutdown");
    }
}

harena_sdk::export_game!(Unruly);
