//! Finding the sources in the layouts that mods come in.

use super::*;

/// The shared code is beside the game, as in id's releases.
const ID: &str = "
    code/game/g_main.c code/game/g_syscalls.c code/game/ai_main.c code/game/g_rankings.c code/game/bg_lib.c
    code/game/bg_misc.c code/game/bg_pmove.c code/game/q_math.c code/game/q_shared.c
    code/cgame/cg_main.c code/cgame/cg_syscalls.c code/cgame/cg_newDraw.c code/cgame/cg_particles.c
    code/q3_ui/ui_main.c code/q3_ui/ui_menu.c code/q3_ui/ui_login.c code/q3_ui/ui_rankstatus.c
    code/ui/ui_main.c code/ui/ui_shared.c code/ui/ui_syscalls.c code/server/sv_main.c";

/// Each module's sources, by their stems, with the folder of its first.
fn summary(sample: &Sample) -> Vec<String> {
    let describe = |plan: &Plan| {
        let mut stems: Vec<_> = plan.sources.iter().map(|file| tree::name(&file[..file.len() - 2])).collect();
        stems.sort();
        format!("{} in {}: {}", plan.kind, tree::folder(&plan.sources[0]), stems.join(" "))
    };
    sample.plans().unwrap().iter().map(describe).collect()
}

#[test]
fn ids_layout_gives_the_base_game() {
    let sample = Sample::of_names(ID);
    assert_eq!(
        summary(&sample),
        [
            "game in code/game/: ai_main bg_misc bg_pmove g_main g_syscalls q_math q_shared",
            "cgame in code/cgame/: bg_misc bg_pmove cg_main cg_syscalls q_math q_shared",
            "ui in code/q3_ui/: bg_misc q_math q_shared ui_main ui_menu ui_syscalls",
        ]
    );
    let spares = ["code/cgame/cg_newDraw.c", "code/cgame/cg_particles.c", "code/ui/ui_shared.c"];
    assert_eq!(sample.plans().unwrap()[1].spares, spares);
}

#[test]
fn team_arenas_define_chooses_its_hud_and_menus() {
    let sample = Sample::of_names(ID);
    sample.write("mod.toml", "[build]\ndefines = ['MISSIONPACK']");
    assert_eq!(
        summary(&sample)[1..],
        [
            "cgame in code/cgame/: bg_misc bg_pmove cg_main cg_newDraw cg_syscalls q_math q_shared ui_shared",
            "ui in code/ui/: bg_misc q_math q_shared ui_main ui_shared ui_syscalls",
        ]
    );
}

#[test]
fn the_nearest_copy_of_shared_code_is_taken_and_backups_are_not() {
    let sample = Sample::of_names(
        "src/game/g_main.c src/qcommon/q_shared.c src/qcommon/common.c src/tools/asm/q_shared.c
         old/src/game/g_main.c q_shared.c .git/g_main.c",
    );
    assert_eq!(sample.plans().unwrap()[0].sources, ["src/game/g_main.c", "src/qcommon/q_shared.c"]);
}

#[test]
fn the_old_sdks_plain_menus_are_in_the_folder_ui() {
    let sample = Sample::of_names("Source/UI/UI_MAIN.C Source/UI/ui_syscalls.c Source/Game/Q_MATH.C");
    assert_eq!(summary(&sample), ["ui in Source/UI/: Q_MATH UI_MAIN ui_syscalls"]);
}

#[test]
fn the_fullest_list_for_the_module_decides() {
    let sample = Sample::of_names(ID);
    sample.write("code/cgame/old.q3asm", "cg_main\n");
    sample.write("code/cgame/gone.q3asm", "cg_main cg_syscalls cg_particles q_math cg_gone\n");
    sample.write("code/cgame/cgame_ta.q3asm", "cg_main cg_syscalls cg_newdraw ui_shared q_math\n");
    sample.write("code/ui/ui.q3asm", "ui_main ui_syscalls ui_shared\n");
    sample.write(
        "bat/CGAME.Q3ASM",
        "-o \"\\my mod\\cgame\"\r\nCG_Main\r\n..\\cg_syscalls\r\nbg_lib\r\ncg_particles",
    );
    let summary = summary(&sample);
    assert_eq!(summary[1], "cgame in code/cgame/: cg_main cg_particles cg_syscalls");
    assert!(summary[2].contains("ui_menu"));
}

#[test]
fn any_tree_with_one_entry_point_is_a_game() {
    let sample = Sample::new(&[("main.c", "int vmMain (int);"), ("lib/text.c", "/* for vmMain */")]);
    assert_eq!(sample.plans().unwrap()[0].sources, ["lib/text.c", "main.c"]);
}

#[test]
fn a_tree_with_no_module_or_two_alike_is_an_error() {
    let error = |names| Sample::of_names(names).plans().unwrap_err().to_string();
    assert!(error("readme.txt util.c").contains("found no module"));
    assert!(error("a/g_main.c b/g_main.c").contains("both a/g_main.c and b/g_main.c"));
}

#[cfg(unix)]
#[test]
fn a_circle_of_links_is_walked_once() {
    let sample = Sample::of_names("game/g_main.c");
    std::os::unix::fs::symlink("..", sample.source().join("game/up")).unwrap();
    assert_eq!(summary(&sample), ["game in game/: g_main"]);
}
