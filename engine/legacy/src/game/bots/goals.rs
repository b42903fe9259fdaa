//! Goal states, the map's items and places, and the breeding of item weights.

use std::sync::Arc;

use harena_botfiles::{Family, MAX_RANKS, Weights};
use harena_botlib::goals::{Goal, GoalFlags, Goals};
use harena_botlib::{Slip, Wish};
use harena_collision::Bounds;
use harena_vm::host::{Bots, Checked};

use super::areas::number_of;
use super::layout::RawGoal;
use super::{Game, NO_ITEM_WEIGHTS, Tried};
use crate::game::entities::optional_entity;
use crate::trap::Trap;

impl Trap<'_, Game> {
    pub(super) fn new_goal_state(&mut self) -> Tried<i32> {
        let goals = Goals::new(optional_entity(self.word(0)));
        Ok(self.library().goals.add(goals)?)
    }

    pub(super) fn free_goal_state(&mut self) -> Tried {
        let handle = self.word(0);
        Ok(self.library().goals.remove(handle)?)
    }

    pub(super) fn reset_goal_state(&mut self) -> Tried {
        self.goals().map(Goals::reset)
    }

    pub(super) fn push_goal(&mut self) -> Tried {
        let goal = self.goal(1)?;
        Ok(self.goals()?.stack.push(goal).map_err(|full| Slip(full.to_string()))?)
    }

    pub(super) fn pop_goal(&mut self) -> Tried {
        self.goals().map(|goals| goals.stack.pop())
    }

    pub(super) fn empty_goal_stack(&mut self) -> Tried {
        self.goals().map(|goals| goals.stack.clear())
    }

    /// The goal that has `above` others on top of it.
    pub(super) fn stacked_goal(&mut self, above: usize) -> Tried<bool> {
        let stack = &self.goals()?.stack;
        let goal = [stack.top(), stack.second()][above].copied();
        Ok(self.answer_goal(1, goal)?.is_some())
    }

    /// A goal state, a goal's number, and seconds. Negative ones stand for as long as the item takes to return.
    pub(super) fn avoid_goal(&mut self) -> Tried {
        let (number, seconds, library) = (self.word(1), self.float(2), self.library());
        let seconds = if seconds < 0.0 { library.places().respawn_wait(number) } else { Some(seconds) };
        let (now, goals) = (library.now(), self.goals()?);
        seconds.into_iter().for_each(|seconds| goals.avoided.set(number, now, seconds));
        Ok(())
    }

    pub(super) fn stop_avoiding_goal(&mut self) -> Tried {
        let number = self.word(1);
        self.goals().map(|goals| goals.avoided.remove(number))
    }

    pub(super) fn avoidance_time(&mut self) -> Tried<f32> {
        let (number, now) = (self.word(1), self.library().now());
        self.goals().map(|goals| goals.avoided.remaining(number, now))
    }

    pub(super) fn reset_avoided_goals(&mut self) -> Tried {
        self.goals().map(|goals| goals.avoided.clear())
    }

    pub(super) fn log_avoided_goals(&mut self) -> Tried {
        let (handle, library) = (self.word(0), &*self.library());
        let lines = library.goals.get(handle)?.avoided.describe(library.places(), library.now());
        lines.iter().for_each(|line| self.log(line));
        Ok(())
    }

    pub(super) fn log_goal_stack(&mut self) -> Tried {
        let (handle, library) = (self.word(0), &*self.library());
        let lines = library.goals.get(handle)?.stack.describe(library.places());
        lines.iter().for_each(|line| self.log(line));
        Ok(())
    }

    /// A goal state, an origin, an inventory and travel flags.
    pub(super) fn choose_long_term_goal(&mut self) -> Tried<bool> {
        self.choose(None)
    }

    /// The same, then the long-term goal or null, and how long the way may be.
    pub(super) fn choose_nearby_goal(&mut self) -> Tried<bool> {
        let long_term = self.flag(4).then(|| self.goal(4)).transpose()?;
        self.choose(Some((self.float(5), long_term.as_ref())))
    }

    pub(super) fn is_touching_goal(&mut self) -> Tried<bool> {
        Ok(self.goal(1)?.is_touched_from(self.vector(0)?))
    }

    /// A viewer, its eye, its angles, and a goal. Answers whether it can see that the item is not there.
    pub(super) fn is_goal_missing(&mut self) -> Tried<bool> {
        let (viewer, eye, goal) = (optional_entity(self.word(0)), self.vector(1)?, self.goal(3)?);
        Ok(self.with_scene(|library, scene| {
            let unseen_for = library.entities().get(goal.entity).ok().map(|known| library.now() - known.time);
            goal.is_missing(scene, viewer, eye, unseen_for)
        }))
    }

    pub(super) fn goal_name(&mut self) -> Tried {
        let number = self.word(0);
        let name = self.library().places().name(number).unwrap_or_default().to_owned();
        Ok(self.answer_string(1, &name)?)
    }

    /// The last answer or -1, and an item's name. Answers with the number of the next such item, or -1.
    pub(super) fn item_goal(&mut self) -> Tried<i32> {
        let (previous, name) = (Some(self.word(0)).filter(|&number| number >= 0), self.string(1)?);
        let goal = self.library().places().item_after(previous, &name);
        Ok(self.answer_goal(2, goal)?.map_or(-1, |goal| goal.number))
    }

    /// The last answer or 0. Answers 0 when there are no more.
    pub(super) fn camp_spot_goal(&mut self) -> Tried<i32> {
        let index = self.word(0).max(0);
        let goal = self.library().places().camp_spot(index as usize);
        Ok(self.answer_goal(1, goal)?.map_or(0, |_| index + 1))
    }

    pub(super) fn location_goal(&mut self) -> Tried<bool> {
        let name = self.string(0)?;
        let goal = self.library().places().location(&name);
        Ok(self.answer_goal(1, goal)?.is_some())
    }

    pub(super) fn find_level_items(&mut self) -> Tried {
        let Bots { library, world, map_entities } = self.host.bots();
        library.find_places(world.map(), map_entities);
        self.pass_on_notes();
        Ok(())
    }

    pub(super) fn update_level_items(&mut self) -> Tried {
        let Bots { library, world, .. } = self.host.bots();
        library.update_items(world.map());
        self.pass_on_notes();
        Ok(())
    }

    pub(super) fn load_item_weights(&mut self) -> Tried<i32> {
        let file = self.string(1)?;
        self.free_item_weights()?;
        let weights = self.with_files(|library, files| library.load_weights(&file, files));
        let code = if weights.is_some() { 0 } else { NO_ITEM_WEIGHTS };
        self.goals()?.weights = weights;
        Ok(code)
    }

    pub(super) fn free_item_weights(&mut self) -> Tried {
        self.goals().map(|goals| goals.weights = None)
    }

    /// A goal state and a file, which goes where a character could name it.
    pub(super) fn save_item_weights(&mut self) -> Tried {
        let (file, weights) = (self.string(1)?, self.item_weights(0)?);
        self.create(&format!("botfiles/{file}"), &weights.to_string());
        Ok(())
    }

    /// The second argument is a range, which the original ignores and OpenArena passes wrongly.
    pub(super) fn mutate_item_weights(&mut self) -> Tried {
        let mut weights = self.item_weights(0)?;
        Arc::make_mut(&mut weights).mutate(1.0, &mut self.library().random);
        self.goals().map(|goals| goals.weights = Some(weights))
    }

    /// The goal states of two parents and a child.
    pub(super) fn breed_item_weights(&mut self) -> Tried {
        let (mother, father, mut child) =
            (self.item_weights(0)?, self.item_weights(1)?, self.item_weights(2)?);
        Arc::make_mut(&mut child).breed(&mother, &father).map_err(|unlike| Slip(unlike.to_string()))?;
        let handle = self.word(2);
        self.library().goals.get_mut(handle)?.weights = Some(child);
        Ok(())
    }

    /// A count, so many ranks, and where the indices of two parents and a child go.
    pub(super) fn select_family(&mut self) -> Tried<bool> {
        let [count, ranks, places @ ..] = self.words::<5>();
        // One too many is enough to be refused.
        let ranks = self.memory.bytes(ranks, count.clamp(0, MAX_RANKS as i32 + 1) * 4)?.as_chunks().0;
        let ranks: Vec<f32> = ranks.iter().map(|&word| f32::from_le_bytes(word)).collect();
        let family = Family::select(&ranks, &mut self.library().random);
        let members = family.as_ref().map_or([0; 3], |it| [it.parents[0], it.parents[1], it.child]);
        for (place, member) in places.into_iter().zip(members) {
            self.memory.write(place, &(member as i32))?;
        }
        Ok(family.map(|_| true).map_err(|cause| Slip(cause.to_string()))?)
    }

    /// The goal that an argument points to.
    pub(super) fn goal(&mut self, argument: usize) -> Checked<Goal> {
        let RawGoal { origin, area, min, max, entity, number, flags, kind } =
            self.memory.read(self.word(argument))?;
        let (area, flags) = (self.library().area(area), GoalFlags::from_bits_retain(flags));
        Ok(Goal { origin, area, bounds: Bounds { min, max }, entity, number, flags, kind })
    }

    /// Writes a goal, if there is one, where an argument points, and hands it back.
    fn answer_goal(&mut self, argument: usize, goal: Option<Goal>) -> Checked<Option<Goal>> {
        if let Some(Goal { origin, area, bounds: Bounds { min, max }, entity, number, flags, kind }) = goal {
            let raw = RawGoal {
                origin,
                area: number_of(area),
                min,
                max,
                entity,
                number,
                flags: flags.bits(),
                kind,
            };
            self.memory.write(self.word(argument), &raw)?;
        }
        Ok(goal)
    }

    fn choose(&mut self, nearby: Option<(f32, Option<&Goal>)>) -> Tried<bool> {
        let (handle, inventory) = (self.word(0), self.inventory(2)?);
        let wish = Wish { origin: self.vector(1)?, inventory: &inventory, travel: self.travel(3) };
        Ok(self.with_scene(|library, scene| library.choose_item(handle, scene, wish, nearby))?)
    }

    fn item_weights(&mut self, argument: usize) -> Tried<Arc<Weights>> {
        let handle = self.word(argument);
        let weights = self.library().goals.get(handle)?.weights.clone();
        Ok(weights.ok_or_else(|| Slip(format!("goal state {handle} has no weights")))?)
    }

    fn goals(&mut self) -> Tried<&mut Goals> {
        let handle = self.word(0);
        Ok(self.library().goals.get_mut(handle)?)
    }
}
