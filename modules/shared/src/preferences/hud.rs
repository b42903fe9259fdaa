//! The cvars of the HUD and of chat.

use harena_sdk::{Cvar, CvarFlags};

super::settings! {
    scale: f32 = "cg_hudScale", "1", [ARCHIVE], "The size of the HUD, from 0.5 to 2.";
    aspect: f32 = "cg_hudAspect", "0", [ARCHIVE], "Keeps the HUD within this shape, from 1.34 up: 1.78 is 16:9. At 0 it reaches the edges.";
    view_size: i32 = "cg_viewsize", "100", [ARCHIVE], "The percentage of the screen's width that the view fills, from 30 to 100.";

    draw_status: bool = "cg_drawStatus", "1", [ARCHIVE], "Shows health, armour and ammunition.";
    draw_icons: bool = "cg_drawIcons", "1", [ARCHIVE], "Shows the pictures of the status bar and the scoreboard.";
    draw_3d_icons: bool = "cg_draw3dIcons", "1", [ARCHIVE], "Shows those pictures as models.";
    weapon_bar_style: i32 = "cg_weaponBarStyle", "0", [ARCHIVE], "The weapon bar, from 0 to 7: 0 and 1 icons, 2 to 4 a column of counts, 5 to 7 a row of them.";
    always_weapon_bar: bool = "cg_alwaysWeaponBar", "0", [ARCHIVE], "Keeps the weapon bar on the screen.";
    draw_ammo_warning: bool = "cg_drawAmmoWarning", "1", [ARCHIVE], "Warns when ammunition runs low.";
    draw_attacker: bool = "cg_drawAttacker", "1", [ARCHIVE], "Shows who last hurt the player.";
    draw_rewards: bool = "cg_drawRewards", "1", [ARCHIVE], "Shows medals as they are earned.";
    center_time: f32 = "cg_centertime", "3", [], "Seconds that a message stays in the middle of the screen.";
    frag_message_size: f32 = "cg_fragmsgsize", "1", [ARCHIVE], "The size of the message that names a victim, from 0 for none to 2.";

    draw_timer: i32 = "cg_drawTimer", "1", [ARCHIVE], "The clock: 0 hidden, 1 time played, 2 time left.";
    draw_fps: bool = "cg_drawFPS", "0", [ARCHIVE], "Shows the frame rate.";
    draw_speed: i32 = "cg_drawSpeed", "0", [ARCHIVE], "The speed over the ground: 0 hidden, 1 in the corner, 2 under the crosshair.";
    draw_snapshot: bool = "cg_drawSnapshot", "0", [ARCHIVE], "Shows the time and the command number of the snapshot on show.";
    lagometer: bool = "cg_lagometer", "1", [ARCHIVE], "Shows a graph of the connection to another machine's server.";

    crosshair: i32 = "cg_drawCrosshair", "8", [ARCHIVE], "Which crosshair, from 1 to 98; 0 for none. OpenArena has ten.";
    crosshair_size: f32 = "cg_crosshairSize", "24", [ARCHIVE], "The size of the crosshair, from 1 to 200, on a screen 480 high.";
    crosshair_x: f32 = "cg_crosshairX", "0", [ARCHIVE], "Moves the crosshair to the right, from -320 to 320.";
    crosshair_y: f32 = "cg_crosshairY", "0", [ARCHIVE], "Moves the crosshair down, from -320 to 320.";
    crosshair_health: bool = "cg_crosshairHealth", "1", [ARCHIVE], "Reddens the crosshair as health falls, in place of its own colour.";
    crosshair_red: f32 = "cg_crosshairColorRed", "1", [ARCHIVE], "The red of the crosshair, from 0 to 1.";
    crosshair_green: f32 = "cg_crosshairColorGreen", "1", [ARCHIVE], "The green of the crosshair, from 0 to 1.";
    crosshair_blue: f32 = "cg_crosshairColorBlue", "1", [ARCHIVE], "The blue of the crosshair, from 0 to 1.";
    crosshair_pulse: bool = "cg_crosshairPulse", "1", [ARCHIVE], "Swells the crosshair at each pickup.";
    crosshair_names: bool = "cg_drawCrosshairNames", "1", [ARCHIVE], "Names the player under the crosshair.";
    different_crosshairs: bool = "cg_differentCrosshairs", "0", [ARCHIVE], "Gives each weapon the crosshair of cg_ch1 to cg_ch13.";

    team_overlay: i32 = "cg_drawTeamOverlay", "1", [ARCHIVE], "The list of teammates: 0 hidden, 1 top right, 2 bottom right, 3 bottom left.";
    wants_team_info: bool = "teamoverlay", "0", [READ_ONLY, USER_INFO], "Asks the server how teammates fare. It follows cg_drawTeamOverlay.";
    team_chat_height: i32 = "cg_teamChatHeight", "0", [ARCHIVE], "Lines of team chat above the status bar, from 0 to 8.";
    team_chat_time: i32 = "cg_teamChatTime", "3000", [ARCHIVE], "Milliseconds that such a line stays.";
    team_chats_only: bool = "cg_teamChatsOnly", "0", [ARCHIVE], "Hides all chat but the team's.";
    chat_beep: bool = "cg_chatBeep", "1", [ARCHIVE], "Beeps when somebody chats.";
    team_chat_beep: bool = "cg_teamChatBeep", "1", [ARCHIVE], "Beeps when a teammate chats to the team.";
    no_voice_chats: bool = "cg_noVoiceChats", "0", [ARCHIVE], "Silences voice chats.";
    no_voice_text: bool = "cg_noVoiceText", "0", [ARCHIVE], "Hides the words of voice chats.";
    no_taunt: bool = "cg_noTaunt", "0", [ARCHIVE], "Hides the voice chats that taunt.";

    vote_flags: String = "cg_voteflags", "*", [READ_ONLY], "The votes that the server allows, for the menus.";
    custom_votes: String = "cg_vote_custom_commands", "", [READ_ONLY], "The server's own votes, for the menus.";
}

/// Registers the crosshair and its size for each weapon, from the gauntlet on.
pub fn register_weapon_crosshairs() -> [(Cvar<i32>, Cvar<f32>); 13] {
    macro_rules! names {
        ($($number:literal)*) => { [$((concat!("cg_ch", $number), concat!("cg_ch", $number, "size"))),*] };
    }
    names!(1 2 3 4 5 6 7 8 9 10 11 12 13).map(|(shape, size)| {
        let help = "The crosshair for the weapon of this number, from 0 to 98, with cg_differentCrosshairs.";
        let shape = Cvar::new(shape, "1", CvarFlags::ARCHIVE, help);
        (
            shape,
            Cvar::new(size, "24", CvarFlags::ARCHIVE, "The size of that weapon's crosshair, from 1 to 200."),
        )
    })
}
