//! Tells the players when the operator changes a rule in the middle of a match.

use crate::{Cvars, World};

/// Milliseconds between looks at the settings.
const PERIOD: i32 = 1000;

macro_rules! watched {
    ($($name:literal = $field:ident),* $(,)?) => {
        &[$(($name, |cvars| f64::from(cvars.$field.get()) as f32)),*]
    };
}

type Reader = fn(&Cvars) -> f32;

const WATCHED: &[(&str, Reader)] = watched! {
    "fraglimit" = frag_limit, "timelimit" = time_limit, "capturelimit" = capture_limit, "dmflags" = dm_flags,
    "g_doWarmup" = do_warmup, "g_warmup" = warmup, "g_friendlyFire" = friendly_fire, "g_inactivity" = inactivity,
    "g_respawntime" = respawn_waves, "g_forcerespawn" = force_respawn, "g_spawnprotect" = spawn_protection,
    "g_speed" = speed, "g_gravity" = gravity, "g_gravityModifier" = gravity_factor, "pmove_float" = float_moves,
    "g_knockback" = knockback, "g_quadfactor" = quad_factor, "g_damageModifier" = damage_factor,
    "g_weaponrespawn" = weapon_respawn, "g_weaponTeamRespawn" = team_weapon_respawn,
    "g_vampire" = vampire, "g_vampire_max_health" = vampire_health, "g_regen" = regeneration, "g_catchup" = catch_up,
    "g_awardpushing" = award_pushing, "g_delagHitscan" = delag, "g_lagLightning" = lag_lightning,
    "g_lms_lives" = lms_lives, "g_lms_mode" = lms_mode, "elimination_roundtime" = round_time,
    "elimination_warmup" = round_break, "elimination_activewarmup" = round_lineup,
    "elimination_ctf_oneway" = one_way, "elimination_lockspectator" = lock_spectators,
    "elimination_selfdamage" = kit_self_damage, "elimination_startHealth" = kit_health,
    "elimination_startArmor" = kit_armor, "elimination_grapple" = kit_grapple,
    "elimination_machinegun" = kit_machinegun, "elimination_shotgun" = kit_shotgun,
    "elimination_grenade" = kit_grenades, "elimination_rocket" = kit_rockets,
    "elimination_lightning" = kit_lightning, "elimination_railgun" = kit_railgun,
    "elimination_plasmagun" = kit_plasma, "elimination_bfg" = kit_bfg, "elimination_nail" = kit_nails,
    "elimination_mine" = kit_mines, "elimination_chain" = kit_chaingun,
};

/// The settings as the players know them.
#[derive(Debug, Default)]
pub(crate) struct Known(Vec<f32>);

pub(crate) fn run(world: &mut World) {
    let due = world.passes(PERIOD);
    let known = &mut world.level.known_settings.0;
    if known.is_empty() {
        known.extend(WATCHED.iter().map(|(_, read)| read(world.cvars)));
    } else if due {
        for ((name, read), known) in WATCHED.iter().zip(known) {
            let value = read(world.cvars);
            if std::mem::replace(known, value) != value {
                world.server.print(None, &format!("Server: {name} changed to {value}"));
            }
        }
    }
}
