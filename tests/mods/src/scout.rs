//! A game that puts the console's questions to navigation and the bots' files, and has a hound that walks.

#![no_main]

use harena_sdk::game::bots::{self, Character, Gender, ScriptError, Wording};
use harena_sdk::game::navigation::{Hazard, Incidents, Navigation, Progress, Stance, Stride, Travel, Walker};
use harena_sdk::game::{Audience, Body, Game, Restore, Server, Start};
use harena_sdk::prelude::*;
use harena_sdk::save::{SaveError, Saved};
use harena_sdk::{Shape, files, get_cvar, precompiler, text};

const HOUND: EntityId = EntityId(700);

#[derive(Default, Serialize, Deserialize)]
struct Scout {
    hound: Option<Hound>,
}

/// The engine's forecasts are all the physics that it has.
#[derive(Serialize, Deserialize)]
struct Hound {
    origin: Vec3,
    velocity: Vec3,
    goal: Vec3,
    hazards: Vec<Hazard>,
}

impl Game for Scout {
    fn init(server: &mut Server, _: Start) -> Self {
        server.navigation().status();
        Self::default()
    }

    fn save(&mut self, _: &mut Server) -> Result<Saved, SaveError> {
        Saved::new(1, self)
    }

    fn restore(server: &mut Server, restore: Restore) -> Result<Self, SaveError> {
        if get_cvar("scout_refuses").is_some() {
            server.navigation().set_closed(&[Bounds::POINT.grown(Vec3::splat(9999.0))]);
            return Err(SaveError("it has closed everything".to_owned()));
        }
        restore.saved.read(1)
    }

    fn run_frame(&mut self, server: &mut Server, time: i32) {
        if let Some(outcome) = self.hound.as_mut().and_then(|hound| hound.run(&server.navigation(), time)) {
            log!("the hound {outcome}");
            self.hound = None;
        }
    }

    fn console_command(&mut self, server: &mut Server, args: &Args) -> bool {
        let [a, b, c] = [1, 2, 3].map(|index| point(args.get(index)));
        match args.name().as_str() {
            "hound" => {
                let hazards =
                    Vec::from_iter((args.count() > 3).then_some(Hazard { origin: c, radius: 400.0 }));
                server.navigation().forget(HOUND);
                self.hound = Some(Hound { origin: a, velocity: Vec3::ZERO, goal: b, hazards });
            }
            "show" => show(server, args.get(1), b, c),
            _ => match ask(&server.navigation(), args)
                .or_else(|| consult(args).unwrap_or_else(|it| Some(it.to_string())))
            {
                Some(answer) => log!("answer {answer}"),
                None => return false,
            },
        }
        true
    }
}

harena_sdk::export_game!(Scout);

impl Hound {
    /// Takes a step. Says how the walk has ended, if it has.
    fn run(&mut self, navigation: &Navigation, time: i32) -> Option<String> {
        let mut walker = Walker { velocity: self.velocity, time, interval: 50, ..standing(self.origin) };
        walker.stance.set(Stance::ON_GROUND, self.velocity.z.abs() < 1.0);
        let step = navigation.step_towards(&walker, self.goal, Travel::PLAYER, &self.hazards);
        let next = navigation.predict(&walker, step.stride, 50, Incidents::empty());
        (self.origin, self.velocity) = (next.origin, next.velocity);
        match step.progress {
            _ if self.origin.distance(self.goal) < 40.0 => Some("arrives".to_owned()),
            Progress::Moving => step.obstacle.map(|obstacle| format!("meets {}", obstacle.0)),
            other => Some(format!("stops: {other:?}")),
        }
    }
}

/// The hound's own body, at rest.
fn standing(origin: Vec3) -> Walker {
    Walker { entity: HOUND, origin, ..Walker::default() }
}

/// A point written as `X,Y,Z`.
fn point(word: &str) -> Vec3 {
    let mut numbers = word.split(',').map(text::float);
    Vec3::from_array([(); 3].map(|()| numbers.next().unwrap_or(0.0)))
}

/// Links entity 100 as a `crate`, or 101 as a `portal` with a camera.
fn show(server: &mut Server, what: &str, origin: Vec3, origin2: Vec3) {
    let (number, audience) = if what == "portal" { (101, Audience::Portal) } else { (100, Audience::Nearby) };
    let shape = Shape::Box(Bounds::POINT.grown(Vec3::splat(24.0)));
    server.link(
        EntityId(number),
        &Body { origin, angles: Vec3::ZERO, shape, contents: Contents::BODY, owner: None },
    );
    server.publish_entity(
        &EntityState { number: EntityId(number), origin, origin2, ..Default::default() },
        audience,
    );
}

fn ask(navigation: &Navigation, args: &Args) -> Option<String> {
    let points: Vec<_> = (1..args.count()).map(|index| point(args.get(index))).collect();
    let [a, b] = [0, 1].map(|index| points.get(index).copied().unwrap_or_default());
    let stride = Stride { heading: b, ..Stride::default() };
    Some(match args.name().as_str() {
        "readiness" => format!("{:?}", navigation.status()),
        "locate" => format!("{:?}", navigation.locate(a).map(|spot| spot.origin.round().to_array())),
        "sample" => {
            let spots = navigation.sample(a.x as u32, 50);
            let places: Vec<Bounds> = spots.iter().map(|spot| spot.origin.into()).collect();
            navigation.travel_times(b, &places, Travel::PLAYER).iter().flatten().count().to_string()
        }
        "time" => {
            navigation.travel_time(a, b, Travel::PLAYER).map_or("none".to_owned(), |time| time.to_string())
        }
        "route" => {
            let legs = navigation.route(a, b, Travel::PLAYER, 1000).unwrap_or_default();
            let mut ways: Vec<_> = legs.iter().map(|leg| leg.way).collect();
            ways.dedup();
            format!("{} {ways:?}", legs.last().map_or(0, |leg| leg.time))
        }
        "detours" => navigation.detours(a, b, Travel::PLAYER).len().to_string(),
        "close" => {
            navigation
                .set_closed(&Vec::from_iter(points.chunks_exact(2).map(|it| Bounds::new(it[0], it[1]))));
            "closed".to_owned()
        }
        "step" => format!("{:?}", navigation.step_towards(&standing(a), b, Travel::PLAYER, &[]).progress),
        "dodge" => {
            let step = navigation.step_along(&standing(a), stride);
            format!("{:?} {:?}", step.progress, step.obstacle)
        }
        "forecast" => {
            let walker = Walker { stance: Stance::empty(), ..standing(a) };
            let end = navigation.predict(&walker, stride, u32::MAX, Incidents::LANDING);
            format!("{} {:.0} {:?}", end.time, end.origin, end.incidents)
        }
        _ => return None,
    })
}

fn consult(args: &Args) -> Result<Option<String>, ScriptError> {
    let [first, second, third] = [1, 2, 3].map(|index| args.get(index));
    let wording = Wording { variables: &[Some("ana")], synonyms: 0, seed: 7 };
    Ok(Some(match args.name().as_str() {
        "character" => {
            let character = Character::load(first, text::float(second))?;
            format!("{:?} {:?} {:?}", character.text(0), character.number(2), character.number(79))
        }
        "weigh" => {
            let (inventory, names) = ([0, text::integer(second)], ["light", "heavy", "nothing"]);
            format!(
                "{:?} {:?}",
                bots::weigh(first, &inventory, &names, None)?,
                bots::heaviest(first, &inventory, &names)?
            )
        }
        "breed" => {
            let child = bots::breed(first, second, 0.0, 1)?;
            format!("{:?}", files::write(&format!("botfiles/{third}"), child.as_bytes()))
        }
        "compose" => format!("{:?}", bots::compose(first, second, third, &wording)?),
        "reply" => format!("{:?}", bots::reply(first, second, Gender::Female, &Wording::default())?),
        "understand" => {
            let meaning = bots::understand(first, 1, 1);
            format!("{:?}", meaning.as_ref().map(|it| (it.kind, it.subkind, it.variable(0), it.variable(1))))
        }
        "tokens" => {
            let script = precompiler::read(first, second, &[third])?;
            let place = |token: &precompiler::Token| script.error_at(token, format_args!("{:?}", token.word));
            Vec::from_iter(script.tokens.iter().map(|token| place(token).to_string())).join(" | ")
        }
        _ => return Ok(None),
    }))
}
