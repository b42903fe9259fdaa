//! What one bot does through the library, where that takes several of its parts.

use glam::Vec3;
use harena_botfiles::chat::{Cue, VARIABLES};
use harena_navigation::Travel;

use super::{Library, Slip};
use crate::goals::{Choice, Goal};
use crate::moves::{Destination, Gait, Input, Physics, Progress, Scene, Surroundings, Tool, Walker};

const CLIENTS: usize = 64;

/// The most gravity or speed that can be sent to a client.
const MAX_OWN: i32 = i16::MAX as i32;

/// A walker, and whose controls it works.
#[derive(Default)]
pub struct Traveller {
    /// Its pose, and how far along its way it is.
    pub walker: Walker,
    /// The game's word for the client.
    pub client: i32,
    /// What its player state has, which a map or a powerup may have changed. Zero leaves it to the library.
    pub gravity: i32,
    /// Likewise, its speed on foot.
    pub speed: i32,
}

impl Traveller {
    /// `around`, as it is for this one.
    fn own<'a>(&self, mut around: Surroundings<'a>) -> Surroundings<'a> {
        let Physics { gravity, run_speed, .. } = &mut around.physics;
        for (usual, own) in [(gravity, self.gravity), (run_speed, self.speed)] {
            if own > 0 {
                *usual = own.min(MAX_OWN) as f32;
            }
        }
        around
    }
}

/// A bot that looks for something to fetch.
#[derive(Clone, Copy)]
pub struct Wish<'a> {
    /// Where it is.
    pub origin: Vec3,
    /// What it has.
    pub inventory: &'a [i32],
    /// How it may travel.
    pub travel: Travel,
}

/// Why a bot speaks.
#[derive(Clone, Copy)]
pub enum Remark<'a> {
    /// Of its own accord, on this occasion.
    On(&'a str),
    /// In reply to this message, whose words have the synonyms of this context.
    To(&'a str, u32),
}

impl Library {
    /// The controls of a client's bot.
    pub fn input(&mut self, client: i32) -> Result<&mut Input, Slip> {
        input(&mut self.inputs, client)
    }

    /// Works a traveller's controls towards `goal`. `None` if there are no areas.
    pub fn head_for(
        &mut self,
        handle: i32,
        scene: &dyn Scene,
        goal: Destination,
        travel: Travel,
    ) -> Result<Option<Progress>, Slip> {
        let traveller = self.travellers.get_mut(handle)?;
        let (input, client) = (input(&mut self.inputs, traveller.client)?, traveller.client);
        let Some(around) = self.terrain.around(scene, self.now) else { return Ok(None) };
        let progress = traveller.walker.head_for(&traveller.own(around), goal, travel, input);
        // A jump cannot wait for the game to choose the weapon.
        if let Some(tool @ (Tool::RocketLauncher | Tool::Bfg)) = progress.tool {
            self.input(client)?.weapon = self.weapon_number(tool);
        }
        Ok(Some(progress))
    }

    /// Works a traveller's controls in a `direction`, and returns whether that is safe.
    pub fn head_along(
        &mut self,
        handle: i32,
        scene: &dyn Scene,
        (direction, speed): (Vec3, f32),
        gait: Gait,
    ) -> Result<bool, Slip> {
        let traveller = self.travellers.get_mut(handle)?;
        let input = input(&mut self.inputs, traveller.client)?;
        let Some(around) = self.terrain.around(scene, self.now) else { return Ok(false) };
        Ok(traveller.walker.head_along(&traveller.own(around), direction, speed, gait, input))
    }

    /// The game's number for a weapon that bots travel by.
    pub fn weapon_number(&self, tool: Tool) -> i32 {
        let name = match tool {
            Tool::RocketLauncher => "weapindex_rocketlauncher",
            Tool::Bfg => "weapindex_bfg10k",
            Tool::Grapple => "weapindex_grapple",
        };
        self.variables.number(name).unwrap_or(0.0) as i32
    }

    /// Puts the best item on a goal state's stack, and returns whether there was one. A `nearby` one must be within
    /// so many hundredths of a second, and not too far out of the way to any long-term goal.
    pub fn choose_item(
        &mut self,
        handle: i32,
        scene: &dyn Scene,
        Wish { origin, inventory, travel }: Wish<'_>,
        nearby: Option<(f32, Option<&Goal>)>,
    ) -> Result<bool, Slip> {
        let goals = self.goals.get_mut(handle)?;
        let Some(around) = self.terrain.around(scene, self.now) else { return Ok(false) };
        let choice = Choice {
            places: &self.places,
            surroundings: &around,
            random: &mut self.random,
            origin,
            inventory,
            travel,
            dropped_weight: self.variables.number("droppedweight").unwrap_or(0.0),
        };
        Ok(match nearby {
            None => goals.choose_long_term(choice),
            Some((within, long_term)) => goals.choose_nearby(choice, long_term, within),
        })
    }

    /// Makes a chat state's next message, with the synonyms of `context`, and returns whether it had anything to
    /// say. If not, its last message stays.
    pub fn compose(
        &mut self,
        handle: i32,
        remark: Remark<'_>,
        variables: [Option<&str>; VARIABLES],
        context: u32,
    ) -> Result<bool, Slip> {
        let chat = self.chats.get_mut(handle)?;
        let cue =
            Cue { variables, context, now: self.now, recent: &mut self.recent, random: &mut self.random };
        let said = match (remark, &chat.lines) {
            (Remark::On(occasion), Some(lines)) => self.language.say(lines, occasion, cue),
            (Remark::On(_), None) => Ok(None),
            (Remark::To(heard, context), _) => self.language.reply(&chat.speaker, heard, context, cue),
        };
        let said = said.map(|said| said.map(|said| chat.draft = said).is_some());
        Ok(said.map_err(|error| self.warn_once(error.to_string())).unwrap_or(false))
    }
}

fn input(inputs: &mut Vec<Input>, client: i32) -> Result<&mut Input, Slip> {
    inputs.resize_with(CLIENTS, Input::default);
    let input = usize::try_from(client).ok().and_then(|client| inputs.get_mut(client));
    input.ok_or_else(|| Slip(format!("client {client} is out of range (there are {CLIENTS})")))
}
