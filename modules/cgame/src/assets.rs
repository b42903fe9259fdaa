//! The names of the models, shaders and sounds that belong to no item, weapon or player.

/// Declares a module of names, with `ALL` for loading them ahead of time.
macro_rules! names {
    ($(#[$doc:meta])* $module:ident { $($name:ident = $path:literal,)* }) => {
        $(#[$doc])*
        pub(crate) mod $module {
            $(pub const $name: &str = $path;)*
            pub const ALL: &[&str] = &[$($name),*];
        }
    };
}

names! {
    /// Shaders that every match needs.
    shaders {
        BLOOD_SPURT = "bloodExplosion",
        BLOOD_TRAIL = "bloodTrail",
        BUBBLE = "waterBubble",
        SHOTGUN_SMOKE = "shotgunSmokePuff",
        SMOKE = "smokePuff",
        TELEPORT = "teleportEffect",
        TRACER = "gfx/misc/tracer",
        WOUND = "viewBloodBlend",
    }
}

names! {
    /// Models that every match needs.
    models {
        CRACKLE = "models/weaphits/crackle.md3",
        DEFAULT_HANDS = "models/weapons2/shotgun/shotgun_hand.md3",
        TELEPORT = "models/misc/telep.md3",
    }
}

names! {
    /// Sounds that every match needs.
    sounds {
        CHANGE_WEAPON = "sound/weapons/change.wav",
        CHAT = "sound/player/talk.wav",
        GIB = "sound/player/gibsplt1.wav",
        HIT = "sound/feedback/hit.wav",
        ITEM_RESPAWN = "sound/items/respawn1.wav",
        JUMP_PAD = "sound/world/jumppad.wav",
        LAND = "sound/player/land1.wav",
        LOW_AMMO = "sound/weapons/noammo.wav",
        POWERUP_PICKUP = "sound/items/n_health.wav",
        TELEPORT_IN = "sound/world/telein.wav",
        TELEPORT_OUT = "sound/world/teleout.wav",
        TRACER = "sound/weapons/machinegun/buletby1.wav",
        WATER_IN = "sound/player/watr_in.wav",
        WATER_OUT = "sound/player/watr_out.wav",
        WATER_UNDER = "sound/player/watr_un.wav",
        WEAPON_HOVER = "sound/weapons/weapon_hover.wav",
    }
}

/// The digits of score plums.
pub(crate) const DIGITS: [&str; 10] = [
    "gfx/2d/numbers/zero_32b",
    "gfx/2d/numbers/one_32b",
    "gfx/2d/numbers/two_32b",
    "gfx/2d/numbers/three_32b",
    "gfx/2d/numbers/four_32b",
    "gfx/2d/numbers/five_32b",
    "gfx/2d/numbers/six_32b",
    "gfx/2d/numbers/seven_32b",
    "gfx/2d/numbers/eight_32b",
    "gfx/2d/numbers/nine_32b",
];

/// What is left of a player who bursts. The skull comes first, as it flies even with `cg_gibs 0`.
pub(crate) const GIBS: [&str; 11] = [
    "models/gibs/skull.md3",
    "models/gibs/brain.md3",
    "models/gibs/abdomen.md3",
    "models/gibs/arm.md3",
    "models/gibs/chest.md3",
    "models/gibs/fist.md3",
    "models/gibs/foot.md3",
    "models/gibs/forearm.md3",
    "models/gibs/intestine.md3",
    "models/gibs/leg.md3",
    "models/gibs/leg.md3",
];
