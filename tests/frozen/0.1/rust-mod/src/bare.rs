//! Three modules from nothing, on the SDK alone. They are compiled and not exported.

use harena_sdk::audio::{Sound, Soundscape, Source};
use harena_sdk::cgame::connection::{self, ServerCommand};
use harena_sdk::cgame::{Cgame, prediction, scenery};
use harena_sdk::cinema::{Ending, Film};
use harena_sdk::game::navigation::{Stride, Travel, Walker};
use harena_sdk::game::{Audience, Body, Game, Restore, Server, Start, bots};
use harena_sdk::glam::IVec2;
use harena_sdk::graphics::{
    Color, Entity, EntityFlags, Fonts, Form, Model, Orientation, Pose, Quad, Rect, Scene, Screen, Shader,
    ShaderUse, Skin, View, Weight,
};
use harena_sdk::keys::{self, Key};
use harena_sdk::prelude::*;
use harena_sdk::save::{SaveError, Saved};
use harena_sdk::ui::servers::{self, Reach, ServerList};
use harena_sdk::ui::{self, Coverage, Menu, Phase, Ui, catalog, demo, devices};
use harena_sdk::{AssetError, Info, Shape, console, files, precompiler, text};

#[derive(Default, Serialize, Deserialize)]
pub struct Rules {
    ball: Vec3,
}

impl Game for Rules {
    fn init(server: &mut Server, Start { time, seed, restart, .. }: Start) -> Self {
        let map: Vec<Info> = server.map_entities();
        let script = precompiler::read("", "rules.c", &["LIVES 3"]).map(|script| script.tokens.len());
        log!("{time} {seed} {restart} {:?} {script:?}", map[0].get("message"));
        console::register_command("kick_off", "Starts the ball.");
        Self::default()
    }

    fn save(&mut self, _: &mut Server) -> Result<Saved, SaveError> {
        Saved::new(1, self)
    }

    fn restore(_: &mut Server, restore: Restore) -> Result<Self, SaveError> {
        restore.saved.read(1)
    }

    fn run_frame(&mut self, server: &mut Server, time: i32) {
        let (number, bounds) = (EntityId(100), Bounds::POINT.grown(Vec3::splat(8.0)));
        let walker = Walker { entity: number, origin: self.ball, time, ..Walker::default() };
        let step = server.navigation().step_towards(&walker, Vec3::ZERO, Travel::PLAYER, &[]);
        let Stride { heading, jump: _, crouch: _ } = step.stride;
        let sweep = Sweep {
            start: self.ball,
            end: self.ball + heading,
            bounds,
            mask: Contents::SOLID,
            capsule: false,
        };
        let Trace { end, .. } = server.trace(&sweep, Some(number));
        self.ball = end;
        let (shape, contents) = (Shape::Box(bounds), Contents::BODY);
        server.link(number, &Body { origin: end, angles: Vec3::ZERO, shape, contents, owner: None });
        let position = Trajectory { kind: 0, time, duration: 0, base: end, delta: Vec3::ZERO };
        server.publish_entity(&EntityState { number, position, ..EntityState::default() }, Audience::Nearby);
    }

    fn client_connect(
        &mut self,
        server: &mut Server,
        client: ClientId,
        _: bool,
        _: bool,
    ) -> Result<(), String> {
        files::append("visitors.txt", &text::encode(&server.userinfo(client).to_string()))
            .map_err(|error| error.reason().to_owned())
    }

    fn client_think(&mut self, server: &mut Server, client: ClientId, command: UserCommand) {
        let UserCommand { server_time, angles: _, buttons: _, weapon: _, forward: _, right: _, up: _ } =
            command;
        server.publish_player(client, &PlayerState { command_time: server_time, ..PlayerState::default() });
    }

    fn client_command(&mut self, server: &mut Server, client: ClientId, args: &Args) {
        if let Some(meaning) = bots::understand(&args.rest(1), !0, 0) {
            server.center_print(Some(client), meaning.variable(0).unwrap_or_default());
        }
    }

    fn console_command(&mut self, _: &mut Server, args: &Args) -> bool {
        args.name() == "kick_off" && console::run(&format!("say {}\n", text::quote(args.get(1)))).is_ok()
    }

    fn shutdown(&mut self, _: &mut Server, _: bool) {}
    fn client_begin(&mut self, _: &mut Server, _: ClientId, _: UserCommand) {}
    fn client_resume(&mut self, _: &mut Server, _: ClientId, _: UserCommand) {}
    fn client_userinfo_changed(&mut self, _: &mut Server, _: ClientId) {}
    fn client_disconnect(&mut self, _: &mut Server, _: ClientId) {}
}

pub struct Sight {
    client: ClientId,
    ball: Result<Model, AssetError>,
    fov: Cvar<f32>,
}

impl Cgame for Sight {
    fn init(client: ClientId) -> Self {
        Self {
            client,
            ball: Model::load("models/ball.md3"),
            fov: Cvar::plain("cg_fov", 90.0, "The view's width."),
        }
    }

    fn draw_frame(&mut self, screen: &mut Screen, time: i32) {
        let (Some(snapshot), Ok(model)) = (connection::next_snapshot(), &self.ball) else { return };
        for command in connection::server_commands(snapshot.command_sequence) {
            match command {
                ServerCommand::Configstring(index) => log!("{}", connection::configstring(index)),
                ServerCommand::Words(args) => log!("{}", args.rest(0)),
            }
        }
        let eye = Orientation { origin: snapshot.player.origin, axes: Vec3::AXES };
        let origin = prediction::trace(&Sweep::ray(eye.origin, Vec3::ZERO, Contents::SOLID), None).end;
        let (pose, skin) = (Pose { from: 0, to: 1, fraction: 0.5 }, Skin::load("ball.skin").ok());
        let form = Form::Model { model: *model, axes: Vec3::AXES, pose, skin, lighting_origin: origin };
        let mut scene = Scene::default();
        scene.add(&Entity { flags: EntityFlags::MIN_LIGHT, ..Entity::new(form, origin) });
        scene.add_light(origin, 100.0, Vec3::ONE);
        if let Ok(shader) = Shader::load("markShadow", ShaderUse::Mipmapped) {
            scenery::mark(origin, Vec3::Z, 8.0, 0.0, Color::WHITE)
                .iter()
                .for_each(|it| scene.add_polygon(shader, it));
        }
        let (viewport, hidden_areas) =
            (Rect { position: Vec2::ZERO, size: screen.size() }, Some(snapshot.hidden_areas));
        screen.draw_scene(
            &View { viewport, fov: Vec2::splat(self.fov.get()), eye, time, hidden_areas },
            &mut scene,
        );
        screen.draw_quad(&Quad {
            rect: viewport,
            texture: [Vec2::ZERO, Vec2::ONE],
            color: Color::BLACK.faded(0.1),
            shader: None,
        });
        Soundscape::default().submit(self.client.entity(), &eye);
    }

    fn key(&mut self, key: Key, down: bool) {
        if let (true, Ok(sound)) =
            (down && keys::bound_to("+attack").contains(&key), Sound::load("sound/kick.wav"))
        {
            sound.play(Source::Listener, 0);
        }
    }

    fn load_step(&mut self) -> bool {
        true
    }
    fn draw_loading(&mut self, _: &mut Screen) {}
    fn console_command(&mut self, _: &Args) -> bool {
        false
    }
    fn motion(&mut self, _: IVec2) {}
    fn input_released(&mut self) {}
    fn crosshair_player(&self) -> Option<ClientId> {
        None
    }
    fn last_attacker(&self) -> Option<ClientId> {
        None
    }
    fn shutdown(&mut self) {}
}

pub struct Lobby {
    list: ServerList,
    film: Option<Film>,
    fonts: Fonts,
}

impl Ui for Lobby {
    fn init() -> Self {
        let film = Film::open_silent("intro.roq", Ending::Repeat).ok();
        Self { list: ServerList::new(servers::Source::Local), film, fonts: Fonts::default() }
    }

    fn open(&mut self, menu: Menu) {
        match menu {
            Menu::Main => self.list.refresh(),
            Menu::Closed | Menu::InGame => self.list.stop(),
        }
    }

    fn coverage(&self) -> Coverage {
        if ui::phase() == Phase::Playing { Coverage::Hidden } else { Coverage::Full }
    }

    fn key(&mut self, key: Key, _: bool) {
        let _ = match key {
            Key::ENTER => catalog::demos().first().map_or(Ok(()), catalog::Demo::play),
            Key::SPACE => demo::set_paused(demo::playback().is_some_and(|it| !it.paused)),
            _ => devices::try_video(&[("r_fullscreen", "1")]),
        };
    }

    fn draw(&mut self, screen: &mut Screen, _: i32) {
        self.film.iter_mut().for_each(|film| _ = film.show(screen, Rect::new(0.0, 0.0, 640.0, 480.0)));
        self.list.update();
        for server in self.list.servers().iter().filter(|server| matches!(server.reach, Reach::Answered(_))) {
            self.fonts.get(Weight::Bold, 16.0).draw(
                screen,
                &server.address,
                Vec2::ZERO,
                Color::rgb(255, 128, 0),
            );
        }
    }

    fn show_error(&mut self, _: &str) {}
    fn character(&mut self, _: char) {}
    fn pointer(&mut self, _: Vec2) {}
    fn draw_connecting(&mut self, _: &mut Screen, _: i32) {}
    fn console_command(&mut self, _: &Args) -> bool {
        false
    }
    fn shutdown(&mut self) {}
}
