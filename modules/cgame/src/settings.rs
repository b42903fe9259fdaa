//! The cvars that cgame reads.

use harena_sdk::{Cvar, CvarFlags};

/// Declares each cvar once: its field, type, name, default, flags and help.
macro_rules! settings {
    ($($field:ident: $type:ty = $name:literal, $default:literal, [$($flag:ident),*], $help:literal;)*) => {
        /// The cvars that cgame reads.
        pub struct Settings {
            $(#[doc = concat!("`", $name, "`: ", $help)] pub $field: Cvar<$type>,)*
        }

        impl Settings {
            pub(crate) fn register() -> Self {
                Self { $($field: Cvar::new($name, $default, CvarFlags::empty() $(| CvarFlags::$flag)*, $help),)* }
            }
        }
    };
}

settings! {
    fov: f32 = "cg_fov", "90", [ARCHIVE], "Degrees across a 4:3 view. Wider screens see more at the sides.";
    zoom_fov: f32 = "cg_zoomFov", "22.5", [ARCHIVE], "The field of view while +zoom is held.";
    bob_up: f32 = "cg_bobup", "0.005", [ARCHIVE], "How much the eye rises with each step.";
    bob_pitch: f32 = "cg_bobpitch", "0.002", [ARCHIVE], "How much the view nods with each step.";
    bob_roll: f32 = "cg_bobroll", "0.002", [ARCHIVE], "How much the view rocks with each step.";
    third_person: bool = "cg_thirdPerson", "0", [], "Shows the player from behind.";
    third_person_range: f32 = "cg_thirdPersonRange", "40", [CHEAT], "How far behind the camera is.";
    third_person_angle: f32 = "cg_thirdPersonAngle", "0", [CHEAT], "Degrees that the camera swings around.";
    draw_gun: i32 = "cg_drawGun", "1", [ARCHIVE], "The weapon in hand: 0 hidden, 1 right, 2 left, 3 centred.";

    draw_2d: bool = "cg_draw2D", "1", [ARCHIVE], "Shows the HUD and the scoreboard.";
    hud_scale: f32 = "cg_hudScale", "1", [ARCHIVE], "The size of the HUD, from 0.5 to 2.";
    draw_status: bool = "cg_drawStatus", "1", [ARCHIVE], "Shows health, armour and ammunition.";
    draw_timer: bool = "cg_drawTimer", "1", [ARCHIVE], "Shows how long the match has run.";
    draw_fps: bool = "cg_drawFPS", "0", [ARCHIVE], "Shows the frame rate.";
    draw_ammo_warning: bool = "cg_drawAmmoWarning", "1", [ARCHIVE], "Warns when ammunition runs low.";
    draw_rewards: bool = "cg_drawRewards", "1", [ARCHIVE], "Shows medals as they are earned.";
    draw_friend: bool = "cg_drawFriend", "1", [ARCHIVE], "Marks teammates.";
    crosshair: i32 = "cg_drawCrosshair", "8", [ARCHIVE], "Which crosshair, from 1 to 10; 0 for none.";
    crosshair_size: f32 = "cg_crosshairSize", "24", [ARCHIVE], "The size of the crosshair.";
    crosshair_health: bool = "cg_crosshairHealth", "1", [ARCHIVE], "Reddens the crosshair as health falls.";
    crosshair_names: bool = "cg_drawCrosshairNames", "1", [ARCHIVE], "Names the player under the crosshair.";
    always_weapon_bar: bool = "cg_alwaysWeaponBar", "0", [ARCHIVE], "Keeps the weapon bar on the screen.";
    center_time: f32 = "cg_centertime", "3", [], "Seconds that a message stays in the middle of the screen.";

    auto_switch: i32 = "cg_autoswitch", "1", [ARCHIVE], "Selects a weapon on pickup: 0 never, 1 always, 2 if new.";
    simple_items: bool = "cg_simpleItems", "0", [ARCHIVE], "Shows items as flat icons.";
    blood: bool = "com_blood", "1", [ARCHIVE], "Shows blood and gibs.";
    gibs: bool = "cg_gibs", "1", [ARCHIVE], "Shows more than the skull of a player who bursts.";
    brass_time: i32 = "cg_brassTime", "2500", [ARCHIVE], "Milliseconds that spent cartridges last.";
    rail_time: i32 = "cg_railTrailTime", "600", [ARCHIVE], "Milliseconds that a rail trail lasts.";
    old_rail: bool = "cg_oldRail", "0", [ARCHIVE], "Leaves the spiral out of rail trails.";
    no_trails: bool = "cg_noProjectileTrail", "0", [ARCHIVE], "Hides the smoke and bubbles behind shots.";
    footsteps: bool = "cg_footsteps", "1", [CHEAT], "Plays footsteps.";
    chat_beep: bool = "cg_chatBeep", "1", [ARCHIVE], "Beeps when somebody chats.";

    no_predict: bool = "cg_nopredict", "0", [], "Waits for the server instead of predicting movement.";
    predict_items: bool = "cg_predictItems", "1", [ARCHIVE, USER_INFO], "Predicts picking items up.";
    error_decay: i32 = "cg_errorDecay", "100", [], "Milliseconds over which a wrong prediction is eased out.";
    show_miss: bool = "cg_showmiss", "0", [], "Prints each wrong prediction.";
}

/// Registers the cvars that cgame does not read: those that OpenArena's game wants in the userinfo, and
/// those that servers set.
pub(crate) fn register_shared() {
    let (sent, received) = (CvarFlags::ARCHIVE | CvarFlags::USER_INFO, CvarFlags::SYSTEM_INFO);
    for (name, default, flags, help) in [
        ("cg_delag", "1", sent, "Asks the server to judge instant shots by what this player saw."),
        ("cg_cmdTimeNudge", "0", sent, "Milliseconds by which the server shifts that judgement."),
        ("team_model", "sarge", sent, "The player's model in team games."),
        ("team_headmodel", "sarge", sent, "The player's head in team games."),
        ("g_synchronousClients", "0", received, "Moves players only once a server frame."),
        ("pmove_fixed", "0", received, "Moves players in steps of pmove_msec."),
        ("pmove_msec", "11", received, "The length of a fixed movement step, from 8 to 33."),
        ("pmove_float", "1", received, "Keeps velocities exact instead of rounding them."),
    ] {
        Cvar::<String>::new(name, default, flags, help);
    }
}
