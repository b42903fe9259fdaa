//! The settings that cgame reads.

use super::Control::{self, Choice, Slider, Switch};
use super::Setting;

const fn row(
    label: &'static str,
    cvars: &'static str,
    default: &'static str,
    control: Control,
    help: &'static str,
) -> Setting {
    Setting::new(label, cvars, default, control, help)
}

const OLD_OR_NEW: Control = Choice(&[("1", "Classic"), ("0", "Rich")]);

#[rustfmt::skip]
pub const GAME: &[Setting] = &[
    row("Field of view", "cg_fov", "90", Slider(60.0, 140.0, 1.0, "°"), "Across a 4:3 screen. A wider one sees more at the sides."),
    row("Zoomed view", "cg_zoomFov", "22.5", Slider(10.0, 90.0, 2.5, "°"), "The field of view while you zoom."),
    row("Switch on pickup", "cg_autoswitch", "1",
        Choice(&[("0", "Never"), ("1", "Always"), ("2", "If new"), ("3", "If better"), ("4", "If new and better")]),
        "When to change to a weapon that you pick up."),
    row("Weapon in hand", "cg_drawGun", "1", Choice(&[("0", "Hidden"), ("1", "Right"), ("2", "Left"), ("3", "Centre")]),
        "Where your own weapon is shown."),
    row("View bob", "cg_bobup cg_bobpitch cg_bobroll", "0.005 0.002 0.002", Choice(&[("0 0 0", "Off"), ("0.005 0.002 0.002", "On")]),
        "The view sways with your steps. Turn it off if that makes you queasy."),
    row("Blood", "com_blood", "1", Switch, "Shows blood and gore."),
    row("Gibs", "cg_gibs", "1", Switch, "Bodies burst into pieces."),
    row("Marks on walls", "cg_marks", "1", Switch, "Shots leave holes and burns."),
    row("Spent cartridges", "cg_brassTime", "2500", Choice(&[("0", "Off"), ("2500", "On")]), "Guns throw out brass."),
    row("Shadows", "cg_shadows", "1", Choice(&[("0", "None"), ("1", "Simple"), ("2", "Sharp"), ("3", "Flat")]), "The shadows of players."),
    row("Simple items", "cg_simpleItems", "0", Switch, "Shows items as flat icons."),
    row("Everybody like me", "cg_forceModel", "0", Switch, "Gives all players your own model."),
    row("Load players later", "cg_deferPlayers", "1", Switch, "A newcomer's model loads when you die, so that a fight never stutters."),
    row("Mark teammates", "cg_drawFriend", "1", Switch, "An arrow floats over those on your side."),
    row("Floating scores", "cg_scorePlums", "1", Switch, "Your points rise from where you earned them."),
    row("Rail trail", "cg_oldRail", "0", OLD_OR_NEW, "The rich one has a spiral."),
    row("Rocket blast", "cg_oldRocket", "1", OLD_OR_NEW, "The rich one has a cloud of fire."),
    row("Plasma", "cg_oldPlasma", "1", OLD_OR_NEW, "The rich one has sparks."),
    row("Smoke trails", "cg_noProjectileTrail", "0", Choice(&[("1", "Off"), ("0", "On")]), "The smoke behind rockets and grenades."),
    row("Extra particles", "cg_leiEnhancement", "0", Switch, "More sparks, dust and spray."),
    row("Straight lightning", "cg_trueLightning", "0", Slider(0.0, 1.0, 0.25, "%"), "How closely the beam follows your aim."),
];

#[rustfmt::skip]
pub const HUD: &[Setting] = &[
    row("Crosshair", "cg_drawCrosshair", "8", Slider(0.0, 10.0, 1.0, ""), "Its shape; 0 for none."),
    row("Crosshair size", "cg_crosshairSize", "24", Slider(8.0, 64.0, 2.0, ""), "Its size."),
    row("Crosshair colour", "cg_crosshairHealth cg_crosshairColorRed cg_crosshairColorGreen cg_crosshairColorBlue", "1 1 1 1",
        Choice(&[("1 1 1 1", "By health"), ("0 1 1 1", "White"), ("0 1 0 0", "Red"), ("0 1 1 0", "Yellow"), ("0 0 1 0", "Green"),
            ("0 0 1 1", "Cyan"), ("0 1 0 1", "Magenta")]),
        "By health, it reddens as you are hurt."),
    row("Name the target", "cg_drawCrosshairNames", "1", Switch, "Names the player under the crosshair."),
    row("Size", "cg_hudScale", "1", Slider(0.5, 2.0, 0.05, "%"), "The size of all that is shown over the match."),
    row("Width", "cg_hudAspect", "0", Choice(&[("0", "Whole screen"), ("1.78", "16:9"), ("1.34", "4:3")]),
        "Keeps it near the middle of a very wide screen."),
    row("Weapon bar", "cg_weaponBarStyle", "0", Slider(0.0, 7.0, 1.0, ""), "Which of the layouts lists your weapons."),
    row("Always show weapons", "cg_alwaysWeaponBar", "0", Switch, "Keeps the weapon bar on the screen."),
    row("3D icons", "cg_draw3dIcons", "1", Switch, "Shows your face and ammunition as models."),
    row("Timer", "cg_drawTimer", "1", Choice(&[("0", "Off"), ("1", "Time played"), ("2", "Time left")]), "The clock of the match."),
    row("Frame rate", "cg_drawFPS", "0", Switch, "Counts the frames in each second."),
    row("Speed", "cg_drawSpeed", "0", Choice(&[("0", "Off"), ("1", "In the corner"), ("2", "In the middle")]), "How fast you move."),
    row("Lag meter", "cg_lagometer", "1", Switch, "A graph of your connection, on another's server."),
    row("Team list", "cg_drawTeamOverlay", "1", Choice(&[("0", "Off"), ("1", "Top right"), ("2", "Bottom right"), ("3", "Bottom left")]),
        "Where your teammates are, and how they are doing."),
    row("Last attacker", "cg_drawAttacker", "1", Switch, "Shows who hurt you last."),
    row("Medals", "cg_drawRewards", "1", Switch, "Shows medals as you earn them."),
    row("Ammunition warning", "cg_drawAmmoWarning", "1", Switch, "Warns when you run low."),
    row("Chat beep", "cg_chatBeep cg_teamChatBeep", "1 1", Choice(&[("0 0", "Off"), ("0 1", "For the team"), ("1 1", "On")]),
        "A sound when somebody writes."),
    row("Only team chat", "cg_teamChatsOnly", "0", Switch, "Hides what is said to everybody."),
];
