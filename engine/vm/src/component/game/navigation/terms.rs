//! The interface's sets and kinds, in the engine's terms.

use harena_botlib::moves::Stops;
use harena_collision::Contents;
use harena_navigation::{AreaContents, Travel, WayKind};

use super::wit;

const INCIDENTS: [(wit::Incidents, Stops); 8] = [
    (wit::Incidents::LANDING, Stops::HIT_GROUND),
    (wit::Incidents::HARD_LANDING, Stops::FALL_DAMAGE),
    (wit::Incidents::TAKE_OFF, Stops::LEAVE_GROUND),
    (wit::Incidents::WATER, Stops::ENTER_WATER),
    (wit::Incidents::SLIME, Stops::ENTER_SLIME),
    (wit::Incidents::LAVA, Stops::ENTER_LAVA),
    (wit::Incidents::JUMP_PAD, Stops::JUMP_PAD),
    (wit::Incidents::TELEPORTER, Stops::TELEPORTER),
];

impl From<wit::Travel> for Travel {
    fn from(travel: wit::Travel) -> Self {
        let pairs = [
            (wit::Travel::WALK, Self::WALK),
            (wit::Travel::CROUCH, Self::CROUCH),
            (wit::Travel::BARRIER_JUMP, Self::BARRIER_JUMP),
            (wit::Travel::JUMP, Self::JUMP),
            (wit::Travel::LADDER, Self::LADDER),
            (wit::Travel::LEDGE, Self::LEDGE),
            (wit::Travel::SWIM, Self::SWIM),
            (wit::Travel::WATER_JUMP, Self::WATER_JUMP),
            (wit::Travel::TELEPORT, Self::TELEPORT),
            (wit::Travel::LIFT, Self::LIFT),
            (wit::Travel::JUMP_PAD, Self::JUMP_PAD),
            (wit::Travel::PLATFORM, Self::BOBBER),
            (wit::Travel::ROCKET_JUMP, Self::ROCKET_JUMP),
            (wit::Travel::BFG_JUMP, Self::BFG_JUMP),
            (wit::Travel::GRAPPLE, Self::GRAPPLE),
            (wit::Travel::WATER, Self::WATER),
            (wit::Travel::SLIME, Self::SLIME),
            (wit::Travel::LAVA, Self::LAVA),
            (wit::Travel::DISCOURAGED, Self::DO_NOT_ENTER),
            (wit::Travel::NOT_FOR_RED, Self::NOT_RED),
            (wit::Travel::NOT_FOR_BLUE, Self::NOT_BLUE),
        ];
        pairs
            .into_iter()
            .filter_map(|(theirs, ours)| travel.contains(theirs).then_some(ours))
            .chain([Self::AIR])
            .collect()
    }
}

/// `None` for the kinds that no `travel` allows.
pub fn way(kind: WayKind) -> Option<wit::Way> {
    Some(match kind {
        WayKind::Walk => wit::Way::Walk,
        WayKind::Crouch => wit::Way::Crouch,
        WayKind::BarrierJump => wit::Way::BarrierJump,
        WayKind::Jump => wit::Way::Jump,
        WayKind::Ladder => wit::Way::Ladder,
        WayKind::Ledge => wit::Way::Ledge,
        WayKind::Swim => wit::Way::Swim,
        WayKind::WaterJump => wit::Way::WaterJump,
        WayKind::Teleport => wit::Way::Teleport,
        WayKind::Lift { .. } => wit::Way::Lift,
        WayKind::JumpPad { .. } => wit::Way::JumpPad,
        WayKind::Bobber { .. } => wit::Way::Platform,
        WayKind::RocketJump => wit::Way::RocketJump,
        WayKind::BfgJump => wit::Way::BfgJump,
        WayKind::Grapple => wit::Way::Grapple,
        WayKind::DoubleJump | WayKind::RampJump | WayKind::StrafeJump | WayKind::Unusable => return None,
    })
}

pub fn liquids(contents: AreaContents) -> Contents {
    let pairs = [
        (AreaContents::WATER, Contents::WATER),
        (AreaContents::SLIME, Contents::SLIME),
        (AreaContents::LAVA, Contents::LAVA),
    ];
    pairs.into_iter().filter_map(|(held, liquid)| contents.contains(held).then_some(liquid)).collect()
}

pub fn stops(incidents: wit::Incidents) -> Stops {
    INCIDENTS.into_iter().filter_map(|(theirs, ours)| incidents.contains(theirs).then_some(ours)).collect()
}

pub fn incidents(stops: Stops) -> wit::Incidents {
    let happened = INCIDENTS.into_iter().filter(|&(_, ours)| stops.contains(ours));
    happened.fold(wit::Incidents::empty(), |all, (theirs, _)| all | theirs)
}
