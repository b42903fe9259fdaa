//! Move states, and the prediction of movement.

use bytemuck::Zeroable;
use glam::Vec3;
use harena_botlib::Traveller;
use harena_botlib::moves::{self, Destination, Gait, Pose, Prediction, Rehearsal, Spot, Stops, Walker};
use harena_navigation::Presence;
use harena_protocol::ENTITY_WORLD;
use harena_vm::host::Checked;

use super::areas::number_of;
use super::layout::{RawAreaTrace, RawMovement, RawPose, RawProgress};
use super::{Game, Tried};
use crate::game::entities::optional_entity;
use crate::trap::Trap;

// What a game tells of a bot's state.
const ON_GROUND: u32 = 2;
const WATER_JUMPING: u32 = 16;
const PUSHED: u32 = 32;
const GRAPPLED: u32 = 64;
const WALKING: u32 = 512;

// Kinds of spot to avoid.
const CLEAR_SPOTS: i32 = 0;
const FIRM_SPOT: i32 = 1;

impl Trap<'_, Game> {
    pub(super) fn new_move_state(&mut self) -> Tried<i32> {
        Ok(self.library().travellers.add(Traveller::default())?)
    }

    pub(super) fn free_move_state(&mut self) -> Tried {
        let handle = self.word(0);
        Ok(self.library().travellers.remove(handle)?)
    }

    pub(super) fn reset_move_state(&mut self) -> Tried {
        self.walker().map(|walker| *walker = Walker::default())
    }

    pub(super) fn set_pose(&mut self) -> Tried {
        let (handle, raw) = (self.word(0), self.memory.read::<RawPose>(self.word(1))?);
        let player = |client| self.world.arrays.player(&self.memory.unnoted(), client);
        let player = u8::try_from(raw.client).ok().and_then(player).unwrap_or_default();
        let traveller = self.library().travellers.get_mut(handle)?;
        (traveller.client, traveller.gravity, traveller.speed) = (raw.client, player.gravity, player.speed);
        traveller.walker.set_pose(Pose {
            entity: optional_entity(raw.entity),
            origin: raw.origin,
            velocity: raw.velocity,
            view: raw.view,
            eye_offset: raw.eye_offset,
            think: raw.think,
            crouched: raw.presence == Presence::CROUCH.bits(),
            on_ground: raw.flags & ON_GROUND != 0,
            water_jumping: raw.flags & WATER_JUMPING != 0,
            pushed: raw.flags & PUSHED != 0,
            grappled: raw.flags & GRAPPLED != 0,
            walking: raw.flags & WALKING != 0,
        });
        Ok(())
    }

    /// Where the result goes, a move state, a goal or null, and travel flags.
    pub(super) fn move_to_goal(&mut self) -> Tried {
        let ([address, handle], travel) = (self.words(), self.travel(3));
        let goal = self.destination(2)?;
        let outcome = self.with_scene(|library, scene| {
            goal.map_or(Ok(None), |goal| library.head_for(handle, scene, goal, travel))
        });
        let Ok(Some(progress)) = outcome else {
            self.memory.write(address, &RawProgress { words: [1, 0, 0, 0, 0, 0], ..Zeroable::zeroed() })?;
            return Ok(outcome.map(drop)?);
        };
        let raw = RawProgress {
            words: progress.legacy_words(),
            weapon: progress.tool.map_or(0, |tool| self.library().weapon_number(tool)),
            direction: progress.direction,
            view: progress.look.map_or(Vec3::ZERO, |look| look.angles),
        };
        self.memory.write(address, &raw)?;
        progress.hook.map_or(Ok(()), |is_fired| self.work_hook(handle, is_fired))
    }

    /// A move state, a direction, a speed and a gait. Answers whether the bot goes.
    pub(super) fn move_in_direction(&mut self) -> Tried<bool> {
        let (handle, heading) = (self.word(0), (self.vector(1)?, self.float(2)));
        let gait = Gait::from_legacy(self.word(3));
        Ok(self.with_scene(|library, scene| library.head_along(handle, scene, heading, gait))?)
    }

    pub(super) fn forgive_ways(&mut self) -> Tried {
        self.walker().map(Walker::forgive_ways)
    }

    pub(super) fn forgive_last_way(&mut self) -> Tried {
        self.walker().map(Walker::forgive_last_way)
    }

    /// A move state, a point, a radius and a kind.
    pub(super) fn avoid_spot(&mut self) -> Tried {
        if self.word(3) == CLEAR_SPOTS {
            return self.walker().map(Walker::clear_spots);
        }
        let spot = Spot { centre: self.vector(1)?, radius: self.float(2), firm: self.word(3) == FIRM_SPOT };
        self.walker().map(|walker| walker.avoid(spot))
    }

    /// A point, and the entity that is there.
    pub(super) fn standing_area(&mut self) -> Tried<i32> {
        let (origin, entity) = (self.vector(0)?, optional_entity(self.word(1)));
        Ok(number_of(self.with_scene(|library, scene| {
            moves::standing_area(&library.surroundings(scene)?, origin, entity)
        })))
    }

    /// A move state, a goal, travel flags, a distance, and where the point so far along the route goes.
    pub(super) fn look_ahead(&mut self) -> Tried<bool> {
        let (handle, goal, travel, distance) =
            (self.word(0), self.destination(1)?, self.travel(2), self.float(3));
        let point = self.with_scene(|library, scene| {
            let ends = library.surroundings(scene).zip(goal);
            let look = |it: &Traveller| {
                ends.and_then(|(at, goal)| it.walker.look_ahead(&at, goal, travel, distance))
            };
            library.travellers.get(handle).map(look)
        });
        Ok(self.answer_point(4, point?)?)
    }

    /// A point, its area, a goal and travel flags; then where the first point of that route goes that can be seen
    /// from the goal.
    pub(super) fn predict_visible_position(&mut self) -> Tried<bool> {
        let (origin, area, travel) = (self.vector(0)?, self.area(1), self.travel(3));
        let Some(watcher) = self.flag(2).then(|| self.goal(2)).transpose()? else { return Ok(false) };
        let (place, entity) =
            (Destination { origin: watcher.origin, area: watcher.area }, optional_entity(watcher.entity));
        let point = self.with_scene(|library, scene| {
            moves::first_seen(&library.surroundings(scene)?, origin, area?, place, entity, travel)
        });
        Ok(self.answer_point(4, point)?)
    }

    pub(super) fn bot_point_contents(&mut self) -> Tried<i32> {
        let point = self.vector(0)?;
        Ok(self.with_scene(|_, scene| scene.contents_at(point)).bits().cast_signed())
    }

    pub(super) fn is_swimming(&mut self) -> Tried<bool> {
        let point = self.vector(0)?;
        Ok(self.with_scene(|_, scene| moves::is_swimming(scene, point)))
    }

    /// Where the result goes, and then the fields of a [`Rehearsal`], in the order that they have here.
    pub(super) fn predict_movement(&mut self) -> Tried<bool> {
        let rehearsal = Rehearsal {
            entity: optional_entity(self.word(1)),
            origin: self.vector(2)?,
            crouched: self.word(3).cast_unsigned() == Presence::CROUCH.bits(),
            on_ground: self.flag(4),
            velocity: self.vector(5)?,
            command: self.vector(6)?,
            command_frames: self.word(7).max(0).cast_unsigned(),
            frames: self.word(8).max(0).cast_unsigned(),
            frame_time: self.float(9),
            stop: Stops::from_bits_truncate(self.word(10).cast_unsigned()),
            stop_area: self.area(11),
        };
        let prediction = self.with_scene(|library, scene| {
            library
                .surroundings(scene)
                .map(|it| moves::predict(scene, it.navigation, &it.physics, &rehearsal))
        });
        self.memory
            .write(self.word(0), &prediction.as_ref().map_or_else(RawMovement::zeroed, raw_movement))?;
        Ok(prediction.is_some())
    }

    /// A hook that is no weapon is worked by commands that the game has named.
    fn work_hook(&mut self, handle: i32, is_fired: bool) -> Tried {
        let library = self.library();
        if !library.variables.is_on("offhandgrapple") {
            return Ok(());
        }
        let command =
            library.variables.text(if is_fired { "cmd_grappleon" } else { "cmd_grappleoff" }).to_owned();
        let client = library.travellers.get(handle)?.client;
        self.command_as(client, &command)
    }

    /// Where the goal is that an argument points to, unless that is null.
    fn destination(&mut self, argument: usize) -> Checked<Option<Destination>> {
        let goal = self.flag(argument).then(|| self.goal(argument)).transpose()?;
        Ok(goal.map(|goal| Destination { origin: goal.origin, area: goal.area }))
    }

    fn answer_point(&mut self, argument: usize, point: Option<Vec3>) -> Checked<bool> {
        point.map_or(Ok(false), |point| self.memory.write(self.word(argument), &point).map(|()| true))
    }

    fn walker(&mut self) -> Tried<&mut Walker> {
        let handle = self.word(0);
        Ok(&mut self.library().travellers.get_mut(handle)?.walker)
    }
}

fn raw_movement(prediction: &Prediction) -> RawMovement {
    let area = number_of(prediction.area);
    RawMovement {
        origin: prediction.origin,
        area,
        velocity: prediction.velocity,
        trace: RawAreaTrace {
            start_solid: prediction.trace.start_solid.into(),
            fraction: prediction.trace.fraction,
            end: prediction.trace.end,
            // Here the world and nothing at all are both 0.
            entity: if prediction.hit < ENTITY_WORLD { prediction.hit.into() } else { 0 },
            last_area: area,
            obstacle: [0; 2],
        },
        presence: if prediction.crouched { Presence::CROUCH } else { Presence::STAND }.bits(),
        stopped: prediction.stopped.bits(),
        contents: prediction.contents.bits(),
        time: prediction.time,
        frames: prediction.frames,
    }
}
