//! The stock menus, worked by keys and read through `ui_read`.

mod fit;
mod game_data;
mod in_match;
mod options;
mod pages;
pub(crate) mod visitor;
mod window;

use crate::desk::Desk;
use crate::home::Home;
use crate::stage::Stage;

/// A home whose single-player game starts on the map `stage`. A walk forward wins it, and the bot is marooned.
fn home() -> Home {
    let stage = Stage::for_people()
        .volume("func_static", [2800, -3200, -64], [3200, -2800, 0], "")
        .entity("info_player_deathmatch", "origin=3000 -3000 40, nohumans=1")
        .entity("team_ctf_redflag", "origin=-900 0 24")
        .entity("team_ctf_blueflag", "origin=900 0 24")
        .volume("trigger_multiple", [-1300, 1000, 0], [-1200, 2000, 99], "target=prize")
        .volume("trigger_multiple", [1700, 1000, 0], [1800, 2000, 99], "target=prize")
        .entity("target_score", "targetname=prize, count=5");
    let arenas = "{\nmap stage\nlongname Stage\nbots sarge\nfraglimit 5\nspecial training\ntype \"single ffa ctfelimination lms team\"\n}\n\
                  {\nmap oa_dm1\nlongname Second\nbots sarge\nspecial final\ntype single\n}";
    Home::default().with("baseoa/maps/stage.bsp", stage.to_bytes()).with("baseoa/scripts/arenas.txt", arenas)
}

/// A player at the main menu.
fn desk(home: Home, arguments: &str) -> Desk {
    Desk::start(home, &format!("+set ui_welcomed 1 +set r_picmip 4 +set bot_nochat 1 {arguments}"))
}
