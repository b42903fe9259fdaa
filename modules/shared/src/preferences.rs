//! The cvars that cgame reads. They are here so that the menus can register them before the first match.

pub mod hud;

use harena_sdk::{Cvar, CvarFlags};

/// Declares each cvar once: its field, type, name, default, flags and help.
macro_rules! settings {
    ($($field:ident: $type:ty = $name:literal, $default:literal, [$($flag:ident),*], $help:literal;)*) => {
        /// A table of the cvars that cgame reads.
        #[non_exhaustive]
        pub struct Settings {
            $(#[doc = concat!("`", $name, "`: ", $help)] pub $field: Cvar<$type>,)*
        }

        impl Settings {
            /// Registers each of them.
            pub fn register() -> Self {
                Self { $($field: Cvar::new($name, $default, CvarFlags::empty() $(| CvarFlags::$flag)*, $help),)* }
            }
        }
    };
}
use settings;

settings! {
    fov: f32 = "cg_fov", "90", [ARCHIVE], "Degrees across a 4:3 view, from 1 to 160. Wider screens see more at the sides.";
    zoom_fov: f32 = "cg_zoomFov", "22.5", [ARCHIVE], "The field of view while +zoom is held, from 1 to 160.";
    bob_up: f32 = "cg_bobup", "0.005", [ARCHIVE], "How much the eye rises with each step.";
    bob_pitch: f32 = "cg_bobpitch", "0.002", [ARCHIVE], "How much the view nods with each step.";
    bob_roll: f32 = "cg_bobroll", "0.002", [ARCHIVE], "How much the view rocks with each step.";
    third_person: bool = "cg_thirdPerson", "0", [], "Shows the player from behind.";
    third_person_range: f32 = "cg_thirdPersonRange", "40", [CHEAT], "How far behind the camera is.";
    third_person_angle: f32 = "cg_thirdPersonAngle", "0", [CHEAT], "Degrees that the camera swings around.";
    orbit: f32 = "cg_cameraOrbit", "0", [CHEAT], "Degrees that the third-person camera circles at each step.";
    orbit_delay: i32 = "cg_cameraOrbitDelay", "50", [ARCHIVE], "Milliseconds that such a step takes, from 1 up.";
    gun_x: f32 = "cg_gunX", "0", [ARCHIVE], "Units that the weapon in hand is moved ahead, from -32 to 32.";
    gun_y: f32 = "cg_gunY", "0", [ARCHIVE], "Units that it is moved to the left, from -32 to 32.";
    gun_z: f32 = "cg_gunZ", "0", [ARCHIVE], "Units that it is moved up, from -32 to 32.";
    draw_gun: i32 = "cg_drawGun", "1", [ARCHIVE], "The weapon in hand: 0 hidden, 1 right, 2 left, 3 centred.";

    draw_2d: bool = "cg_draw2D", "1", [ARCHIVE], "Shows the HUD and the scoreboard.";
    draw_friend: bool = "cg_drawFriend", "1", [ARCHIVE], "Marks teammates.";

    auto_switch: i32 = "cg_autoswitch", "1", [ARCHIVE], "Selects a weapon on pickup: 0 never, 1 always, 2 if new, 3 if better, 4 if new and better.";
    weapon_order: String = "cg_weaponOrder", "/1/2/4/3/6/7/8/9/5/", [ARCHIVE], "Weapon numbers from worst to best, for cg_autoswitch.";
    cycle_grapple: bool = "cg_cyclegrapple", "1", [ARCHIVE], "Lets weapnext and weapprev stop at the grappling hook.";
    force_model: bool = "cg_forceModel", "0", [ARCHIVE], "Shows every player in your own model.";
    defer_players: bool = "cg_deferPlayers", "1", [ARCHIVE], "Puts off loading a newcomer's model until you die or look at the scores.";
    no_player_animations: bool = "cg_noPlayerAnims", "0", [CHEAT], "Holds players in their first frame.";
    animation_speed: i32 = "cg_animSpeed", "1", [CHEAT], "At 0, does the same as cg_noPlayerAnims.";
    swing_speed: f32 = "cg_swingSpeed", "0.3", [CHEAT], "Degrees a millisecond by which a body follows its head, from 0 to 10.";
    shadows: i32 = "cg_shadows", "1", [ARCHIVE], "Shadows: 0 none, 1 blobs, 2 stencil, 3 planar.";
    marks: bool = "cg_marks", "1", [ARCHIVE], "Leaves holes, scorches and blood on walls.";
    score_plums: bool = "cg_scorePlums", "1", [ARCHIVE, USER_INFO], "Floats your points up from where you scored them.";
    simple_items: bool = "cg_simpleItems", "0", [ARCHIVE], "Shows items as flat icons.";
    blood: bool = "com_blood", "1", [ARCHIVE], "Shows blood and gibs.";
    gibs: bool = "cg_gibs", "1", [ARCHIVE], "Shows more than the skull of a player who bursts.";
    brass_time: i32 = "cg_brassTime", "2500", [ARCHIVE], "Milliseconds that spent cartridges last, from 0 to 60000.";
    rail_time: i32 = "cg_railTrailTime", "600", [ARCHIVE], "Milliseconds that a rail trail lasts, from 0 to 60000.";
    old_rail: bool = "cg_oldRail", "0", [ARCHIVE], "Leaves the spiral out of rail trails.";
    old_rocket: bool = "cg_oldRocket", "1", [ARCHIVE], "Leaves the lingering flame out of a rocket's blast.";
    old_plasma: bool = "cg_oldPlasma", "1", [ARCHIVE], "Leaves out the sparks behind plasma.";
    true_lightning: f32 = "cg_trueLightning", "0", [ARCHIVE], "How closely your lightning follows the crosshair, from 0 to 1.";
    tracer_chance: f32 = "cg_tracerChance", "0.4", [CHEAT], "The part of all bullets that show a streak, from 0 to 1.";
    tracer_width: f32 = "cg_tracerWidth", "1", [CHEAT], "Half the width of such a streak.";
    tracer_length: f32 = "cg_tracerLength", "100", [CHEAT], "The length of such a streak.";
    lei_effects: bool = "cg_leiEnhancement", "0", [ARCHIVE], "Shows larger flames, thicker smoke, sparks and splashes.";
    lei_gore: bool = "cg_leiSuperGoreyAwesome", "0", [ARCHIVE], "Throws gobs of blood along with gibs.";
    lei_gore_noise: bool = "cg_leiGoreNoise", "0", [ARCHIVE], "Lets gobs of blood be heard as they land.";
    lei_brass_noise: bool = "cg_leiBrassNoise", "0", [ARCHIVE], "Lets spent cartridges be heard as they land.";
    no_trails: bool = "cg_noProjectileTrail", "0", [ARCHIVE], "Hides the smoke and bubbles behind shots.";
    footsteps: bool = "cg_footsteps", "1", [CHEAT], "Plays footsteps.";

    delag: i32 = "cg_delag", "1", [ARCHIVE, USER_INFO], "Where the server allows, your instant shots show at once and are judged by what you saw: 1 all, or a sum of 2 bullets, 4 shotgun, 8 lightning, 16 railgun.";
    projectile_nudge: i32 = "cg_projectileNudge", "0", [ARCHIVE], "Milliseconds by which others' missiles are drawn ahead, from -1000 to 1000.";
    server_rate: i32 = "sv_fps", "20", [SYSTEM_INFO], "The server's frames a second.";
    debug_events: bool = "cg_debugEvents", "0", [CHEAT], "Prints each event.";
    no_predict: bool = "cg_nopredict", "0", [], "Waits for the server instead of predicting movement.";
    predict_items: bool = "cg_predictItems", "1", [ARCHIVE, USER_INFO], "Predicts picking items up.";
    error_decay: i32 = "cg_errorDecay", "100", [], "Milliseconds over which a wrong prediction is eased out.";
    show_miss: bool = "cg_showmiss", "0", [], "Prints each wrong prediction.";
}

/// Registers the cvars that a frame does not read: the music, those that OpenArena's game wants in the
/// userinfo, and those that servers set.
pub fn register_shared() {
    let (sent, received) = (CvarFlags::ARCHIVE | CvarFlags::USER_INFO, CvarFlags::SYSTEM_INFO);
    for (name, default, flags, help) in [
        ("cg_music", "", CvarFlags::ARCHIVE, "Music to play in place of the map's, from the next map on."),
        ("cg_cmdTimeNudge", "0", sent, "Milliseconds by which the server shifts what cg_delag judges by."),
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

/// Registers the tables, so that the console knows their cvars while no cgame runs.
pub fn introduce() {
    Settings::register();
    hud::Settings::register();
    hud::register_weapon_crosshairs();
}
