//! The traps of the bot library.
//!
//! Old games pass handles that they have freed or never got, and the original carries on. So here that is a
//! [`Slip`], which brings one warning and an answer that means "nothing". A bad address is a fault, as anywhere.

mod actions;
mod areas;
mod characters;
mod chat;
mod goals;
mod layout;
mod lifetime;
mod moves;
mod seats;
mod weapons;

use harena_botlib::moves::{Actions, Input, Live, Scene};
use harena_botlib::{Files, Library, Note, Slip};
use harena_common::ModFile;
use harena_protocol::EntityState;
use harena_vm::host::{Audience, Bots, Checked, Violation};

pub(super) use self::seats::Errand;
use super::Game;
use super::entities::View;
use crate::scripts::reader;
use crate::trap::{Answer, Trap, refusal};

pub(super) const FIRST: i32 = 200;

// The library's error codes.
const NOT_SET_UP: i32 = 1;
const NO_SUCH_ENTITY: i32 = 2;
const NO_AREAS: i32 = 4;
const NO_CHAT: i32 = 8;
const NO_ITEM_WEIGHTS: i32 = 9;
const NO_ITEMS: i32 = 10;
const NO_WEAPON_WEIGHTS: i32 = 11;
const NO_WEAPONS: i32 = 12;

/// What the front end itself keeps for one game's bots.
#[derive(Default)]
pub(super) struct Crew {
    /// What the game is to be called for before the trap returns.
    pub errand: Option<Errand>,
    /// The linked entities, from when a bot first looked about in this call of the game.
    pub on_offer: Option<Vec<(EntityState, Audience)>>,
    /// Whether the game is in its bot frame.
    pub is_thinking: bool,
    /// The client that last looked about, and the entities that it saw.
    sight: Option<(u8, Vec<u16>)>,
    log: Option<ModFile>,
    /// Whether a line could not be written, after which none is tried.
    is_log_broken: bool,
    /// The traps whose slips have been warned of.
    slipped: Vec<i32>,
}

enum Trouble {
    Fault(Violation),
    Slip(Slip),
}

type Tried<T = ()> = Result<T, Trouble>;

impl From<Violation> for Trouble {
    fn from(cause: Violation) -> Self {
        Self::Fault(cause)
    }
}

impl From<Slip> for Trouble {
    fn from(cause: Slip) -> Self {
        Self::Slip(cause)
    }
}

/// Like [`crate::trap::traps`]. After `else` comes the answer to a slip, unless that is 0.
macro_rules! bot_traps {
    ($trap:ident, $number:ident, {
        $($pattern:pat => $handler:ident $(($($argument:expr),*))? $(else $fallback:expr)?,)*
    }) => {
        match $number {
            $($pattern => {
                $trap.memory.note_handler(stringify!($handler));
                let outcome = $trap.$handler($($($argument),*)?).map_err(Trouble::from);
                let outcome = outcome.and_then(|answer| Ok(Answer::word(answer)?));
                Some($trap.conclude($number, stringify!($handler), outcome, [$($fallback,)? 0][0]))
            })*
            _ => None,
        }
    };
}

/// The answer to a trap, if it is one of these.
pub(super) fn trap(trap: &mut Trap<'_, Game>, number: i32) -> Option<Checked<i32>> {
    bot_traps!(trap, number, {
        200 => set_up_library,
        201 => shut_down_library else NOT_SET_UP,
        202 => set_library_variable,
        203 => library_variable,
        205 => start_bot_frame else NOT_SET_UP,
        206 => load_bot_map else NOT_SET_UP,
        207 => report_entity else NO_SUCH_ENTITY,
        // A hook for debugging the original, and the end of a bot's thinking.
        208 | 421 => nothing,
        209 => snapshot_entity else -1,
        210 => bot_server_command,
        211 => bot_user_command,
        300 => enable_area,
        301 => areas_in_box,
        302 => area_info,
        303 => entity_info,
        304 => areas_are_ready,
        305 => presence_box,
        306 => bot_time,
        307 => area_at,
        308 => areas_along,
        309 => bot_point_contents,
        310 => next_map_entity,
        311 => map_entity_text,
        312 => map_entity_vector,
        313 => map_entity_float,
        314 => map_entity_integer,
        315 => area_exits,
        316 => travel_time,
        317 => is_swimming,
        318 => predict_movement,
        400 => bot_command("say "),
        401 => bot_command("say_team "),
        402 => bot_command(""),
        403 => press_any,
        404 => press(Actions::GESTURE),
        405 => press(Actions::TALK),
        406 => press(Actions::ATTACK),
        407 => press(Actions::USE),
        408 => press(Actions::RESPAWN),
        409 => press(Actions::CROUCH),
        410 => press(Actions::MOVE_UP),
        411 => press(Actions::MOVE_DOWN),
        412 => press(Actions::MOVE_FORWARD),
        413 => press(Actions::MOVE_BACK),
        414 => press(Actions::MOVE_LEFT),
        415 => press(Actions::MOVE_RIGHT),
        416 => select_weapon,
        417 => jump(Input::jump),
        418 => jump(Input::delayed_jump),
        419 => go,
        420 => look,
        422 => bot_input,
        423 => reset_input,
        500 => load_character,
        501 => free_character,
        502 => trait_float,
        503 => trait_float_within,
        504 => trait_integer,
        505 => trait_integer_within,
        506 => trait_text,
        507 => new_chat_state,
        508 => free_chat_state,
        509 => queue_message,
        510 => remove_message,
        511 => first_message,
        512 => message_count,
        513 => compose_chat,
        514 => compose_reply,
        515 => chat_length,
        516 => enter_chat,
        517 => find_text,
        518 => find_match,
        519 => match_variable,
        520 => tidy_text,
        521 => replace_synonyms,
        522 => load_chat else NO_CHAT,
        523 => set_chat_gender,
        524 => set_chat_name,
        525 => reset_goal_state,
        526 => reset_avoided_goals,
        527 => push_goal,
        528 => pop_goal,
        529 => empty_goal_stack,
        530 => log_avoided_goals,
        531 => log_goal_stack,
        532 => goal_name,
        533 => stacked_goal(0),
        534 => stacked_goal(1),
        535 => choose_long_term_goal,
        536 => choose_nearby_goal,
        537 => is_touching_goal,
        538 => is_goal_missing,
        539 => item_goal,
        540 => avoidance_time,
        541 => find_level_items,
        542 => update_level_items,
        543 => load_item_weights else NO_ITEM_WEIGHTS,
        544 => free_item_weights,
        545 => save_item_weights,
        546 => new_goal_state,
        547 => free_goal_state,
        548 => reset_move_state,
        549 => move_to_goal,
        550 => move_in_direction,
        551 => forgive_ways,
        552 => forgive_last_way,
        553 => standing_area,
        554 => look_ahead,
        555 => new_move_state,
        556 => free_move_state,
        557 => set_pose,
        558 => best_weapon,
        559 => weapon_info,
        560 => load_weapon_weights else NO_WEAPON_WEIGHTS,
        561 => new_weapon_state,
        562 => free_weapon_state,
        563 => reset_weapon_state,
        564 => select_family,
        565 => breed_item_weights,
        566 => mutate_item_weights,
        567 => camp_spot_goal,
        568 => location_goal,
        569 => chat_count,
        570 => take_chat,
        571 => stop_avoiding_goal,
        572 => predict_visible_position,
        573 => avoid_goal,
        574 => avoid_spot,
        575 => alternative_goals,
        576 => predict_route,
        577 => reachability_index,
    })
}

impl Trap<'_, Game> {
    fn nothing(&mut self) -> Tried {
        Ok(())
    }

    fn library(&mut self) -> &mut Library {
        self.host.bots().library
    }

    /// Gives `work` the library, and the files that the module may read.
    fn with_files<R>(&mut self, work: impl FnOnce(&mut Library, Files<'_>) -> R) -> R {
        let outcome = work(self.host.bots().library, &mut reader(self.common, self.services.kind));
        self.pass_on_notes();
        outcome
    }

    /// Gives `work` the library, and the map with the game's entities as they are now.
    fn with_scene<R>(&mut self, work: impl FnOnce(&mut Library, &dyn Scene) -> R) -> R {
        let Bots { library, world, .. } = self.host.bots();
        let view = View { memory: self.memory.unnoted(), arrays: self.world.arrays, map: world.map() };
        work(library, &Live::new(world, &view))
    }

    fn pass_on_notes(&mut self) {
        for note in std::mem::take(&mut self.library().notes) {
            match note {
                Note::Warning(text) => self.warn_and_log(&text),
                Note::Detail(text) => self.log(&text),
            }
        }
    }

    #[inline]
    fn conclude(&mut self, number: i32, handler: &str, outcome: Tried<i32>, fallback: i32) -> Checked<i32> {
        match outcome {
            Ok(answer) => Ok(answer),
            Err(Trouble::Fault(cause)) => Err(refusal(number, handler, &cause)),
            Err(Trouble::Slip(cause)) => {
                self.warn_of(number, handler, cause);
                Ok(fallback)
            }
        }
    }

    /// A game that slips does so in every frame, so each trap has one warning, and the rest go to the bot log.
    #[cold]
    fn warn_of(&mut self, number: i32, handler: &str, Slip(cause): Slip) {
        let Violation(line) = refusal(number, handler, &Violation(cause));
        if self.world.crew.slipped.contains(&number) {
            return self.log(&line);
        }
        self.world.crew.slipped.push(number);
        self.warn_and_log(&format!("{}: {line}", self.services.rights()));
    }
}
