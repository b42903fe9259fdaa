//! What fills a volume, and what a face is like. The numbers are those in map files and on the wire.

bitflags::bitflags! {
    /// What fills a volume. Bits without a name are kept, since mods give them meanings.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
    pub struct Contents: u32 {
        /// Stops everything.
        const SOLID = 1;
        /// Lava.
        const LAVA = 1 << 3;
        /// Slime.
        const SLIME = 1 << 4;
        /// Water.
        const WATER = 1 << 5;
        /// Fog.
        const FOG = 1 << 6;
        /// Where a door can seal one area from another.
        const AREA_PORTAL = 1 << 15;
        /// Stops players.
        const PLAYER_CLIP = 1 << 16;
        /// Stops monsters.
        const MONSTER_CLIP = 1 << 17;
        /// Tells bots of a teleporter.
        const TELEPORTER = 1 << 18;
        /// Tells bots of a jump pad.
        const JUMP_PAD = 1 << 19;
        /// Divides the areas through which bots find routes.
        const CLUSTER_PORTAL = 1 << 20;
        /// Tells bots to keep out.
        const DO_NOT_ENTER = 1 << 21;
        /// Stops bots.
        const BOT_CLIP = 1 << 22;
        /// Tells bots of something that moves.
        const MOVER = 1 << 23;
        /// Marks a model's pivot for the map compiler.
        const ORIGIN = 1 << 24;
        /// A living player. Every box and capsule [`Shape`](crate::Shape) is made of this.
        const BODY = 1 << 25;
        /// A dead player.
        const CORPSE = 1 << 26;
        /// Does not block visibility.
        const DETAIL = 1 << 27;
        /// Splits the map's tree.
        const STRUCTURAL = 1 << 28;
        /// Can be seen through.
        const TRANSLUCENT = 1 << 29;
        /// Reacts to a touch.
        const TRIGGER = 1 << 30;
        /// Bodies and items vanish here.
        const NO_DROP = 1 << 31;

        const _ = !0;
    }

    /// What a face is like. Bits without a name are kept, since mods give them meanings.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
    pub struct SurfaceFlags: u32 {
        /// Falling on it does not hurt.
        const NO_DAMAGE = 1;
        /// It has no friction.
        const SLICK = 1 << 1;
        /// The sky.
        const SKY = 1 << 2;
        /// It can be climbed, in mods that allow it.
        const LADDER = 1 << 3;
        /// Missiles vanish into it.
        const NO_IMPACT = 1 << 4;
        /// Shots leave no marks.
        const NO_MARKS = 1 << 5;
        /// It sounds like flesh.
        const FLESH = 1 << 6;
        /// It is not drawn.
        const NO_DRAW = 1 << 7;
        /// Footsteps clank.
        const METAL_STEPS = 1 << 12;
        /// Footsteps are silent.
        const NO_STEPS = 1 << 13;
        /// The mapper meant things to pass through it.
        const NON_SOLID = 1 << 14;
        /// Dynamic lights do not reach it.
        const NO_DYNAMIC_LIGHT = 1 << 17;
        /// Footsteps raise dust.
        const DUST = 1 << 18;

        const _ = !0;
    }
}
