//! What keys can be bound to.

/// Something that a key can do.
#[derive(Debug, Clone, Copy)]
pub struct Binding {
    /// The heading that it is listed under. Those of one heading must be neighbours.
    pub group: &'static str,
    /// What it is called.
    pub label: &'static str,
    /// What the key runs.
    pub command: &'static str,
}

const fn row(group: &'static str, label: &'static str, command: &'static str) -> Binding {
    Binding { group, label, command }
}

/// The stock ones.
pub const BINDINGS: &[Binding] = &[
    row("Moving", "Forward", "+forward"),
    row("Moving", "Back", "+back"),
    row("Moving", "Step left", "+moveleft"),
    row("Moving", "Step right", "+moveright"),
    row("Moving", "Jump", "+moveup"),
    row("Moving", "Crouch", "+movedown"),
    row("Moving", "Walk", "+speed"),
    row("Fighting", "Fire", "+attack"),
    row("Fighting", "Zoom", "+zoom"),
    row("Fighting", "Use item", "+button2"),
    row("Fighting", "Next weapon", "weapnext"),
    row("Fighting", "Previous weapon", "weapprev"),
    row("Weapons", "Gauntlet", "weapon 1"),
    row("Weapons", "Machine gun", "weapon 2"),
    row("Weapons", "Shotgun", "weapon 3"),
    row("Weapons", "Grenade launcher", "weapon 4"),
    row("Weapons", "Rocket launcher", "weapon 5"),
    row("Weapons", "Lightning gun", "weapon 6"),
    row("Weapons", "Railgun", "weapon 7"),
    row("Weapons", "Plasma gun", "weapon 8"),
    row("Weapons", "BFG", "weapon 9"),
    row("Weapons", "Grappling hook", "weapon 10"),
    row("Weapons", "Nailgun", "weapon 11"),
    row("Weapons", "Proximity mines", "weapon 12"),
    row("Weapons", "Chaingun", "weapon 13"),
    row("Looking", "Turn left", "+left"),
    row("Looking", "Turn right", "+right"),
    row("Looking", "Look up", "+lookup"),
    row("Looking", "Look down", "+lookdown"),
    row("Looking", "Look ahead", "centerview"),
    row("Looking", "Step instead of turning", "+strafe"),
    row("Looking", "Look with the mouse", "+mlook"),
    row("Talking", "Chat", "messagemode"),
    row("Talking", "Chat to the team", "messagemode2"),
    row("Talking", "Chat to your target", "messagemode3"),
    row("Talking", "Chat to your attacker", "messagemode4"),
    row("Talking", "Team orders", "ui_teamorders"),
    row("Talking", "Taunt", "+button3"),
    row("Talking", "Vote yes", "vote yes"),
    row("Talking", "Vote no", "vote no"),
    row("Other", "Scores", "+scores"),
    row("Other", "Accuracy", "+acc"),
    row("Other", "Screenshot", "screenshot"),
    row("Other", "Record a demo", "record"),
    row("Other", "Stop recording", "stoprecord"),
];
