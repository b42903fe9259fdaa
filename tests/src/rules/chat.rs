//! What players say, who hears it, and what their words and names can never become.

use super::Stage;
use crate::arena::{Arena, Seat, Visitor};

/// The commands that a player has had since this was last asked.
pub(super) fn news(arena: &mut Arena, seat: Seat) -> Vec<String> {
    std::mem::take(&mut arena[seat].commands)
}

/// The chat, spoken or written, that each gets from one command.
fn heard<const N: usize>(arena: &mut Arena, seats: [Seat; N], speaker: Seat, command: &str) -> [String; N] {
    arena.players().iter_mut().for_each(|player| player.commands.clear());
    arena.order(speaker, command);
    let is_chat = |it: &String| {
        ["chat ", "tchat ", "vchat ", "vtchat ", "vtell "].iter().any(|verb| it.starts_with(verb))
    };
    seats.map(|seat| news(arena, seat).into_iter().filter(is_chat).collect::<String>().replace('\x19', "|"))
}

#[test]
fn team_chat_orders_and_voices_reach_only_whom_they_are_for() {
    let stage = Stage::new().entity("target_location", "origin=0 0 50, message=The yard");
    let mut arena = stage.open_with("+set g_gametype 3");
    let seats @ [ana, bo, cy, di] = arena.join(["ana", "bo", "cy", "di"]);
    arena.operate("forceteam ana red; forceteam bo red; forceteam cy blue");
    arena.run_for(200);
    let mut hear = |speaker, command: &str| heard(&mut arena, seats, speaker, command);

    let line = "tchat \"|(ana^7|) (The yard)|: ^5go\"";
    assert_eq!(hear(ana, "say_team go"), [line, line, "", ""]);
    let line = "chat \"|[ana^7|] (The yard)|: ^6cover me\"";
    assert_eq!(hear(ana, "gc 1 3"), [line, line, "", ""]);
    let line = "chat \"|[ana^7|]|: ^6boo\"";
    assert_eq!(hear(ana, "tell cy boo"), [line, "", line, ""], "a foe is not told the place");
    assert_eq!(hear(di, "say_team dull"), ["", "", "", "tchat \"|(di^7|)|: ^5dull\""]);
    assert_eq!(hear(cy, "vsay hello"), ["vchat 0 2 50 hello"; 4]);
    assert_eq!(hear(bo, "vosay_team onmyway"), ["vtchat 1 1 53 onmyway", "vtchat 1 1 53 onmyway", "", ""]);
    assert_eq!(hear(bo, "vtell 2 no"), ["", "vtell 0 1 54 no", "vtell 0 1 54 no", ""]);
    for nonsense in ["gc 1 7", "gc 63 0", "vsay", "vsay \"a b\"", "vtell 9 no"] {
        assert_eq!(hear(ana, nonsense), [""; 4], "{nonsense}");
    }

    arena.operate("g_specChat 0; say_team b hold on");
    assert_eq!(heard(&mut arena, [ana, cy], di, "say psst"), ["", "tchat \"(console): ^5hold on\""]);
    assert!(arena.log().contains(" sayteam: ana: go\n") && arena.log().contains(" vtell: bo to cy: no\n"));
}

#[test]
fn a_taunt_is_for_the_killer_or_the_victim_first() {
    let mut arena = Stage::new().open();
    let seats @ [ana, bo] = arena.join(["ana", "bo"]);
    arena.stand(ana, 0.0, 0.0);
    arena.stand(bo, 300.0, 0.0);
    arena.arm(ana, 7);
    arena.shoot(ana, bo);

    assert_eq!(heard(&mut arena, seats, ana, "vtaunt"), ["vtell 0 0 54 kill_insult"; 2]);
    assert_eq!(heard(&mut arena, seats, bo, "vtaunt"), ["vtell 0 1 54 death_insult"; 2]);
    assert_eq!(heard(&mut arena, seats, ana, "vtaunt"), ["vchat 0 0 50 taunt"; 2]);
}

#[test]
fn a_flood_of_chat_or_names_is_held_back() {
    let mut arena = Stage::new().open_with("+set sv_floodProtect 1");
    let [ana, bo, namesake] = arena.join(["ana", "bo", "^1ANA"]);
    let name = |arena: &Arena, seat: Seat| {
        arena[bo]
            .configstrings
            .get(544 + usize::from(arena[seat].client))
            .split('\\')
            .nth(1)
            .unwrap()
            .to_owned()
    };
    assert_eq!(name(&arena, namesake), "^1ANA(2)");

    (1..=5).for_each(|number| arena.command(ana, &format!("say {number}")));
    arena.run_for(2000);
    arena.order(ana, "say 6");
    assert_eq!((1..=6).filter(|it| arena[bo].was_told(&format!("^2{it}"))).collect::<Vec<_>>(), [1, 2, 3, 6]);
    assert!(arena[ana].was_told("You are flooding; wait 1 s."));

    for (wanted, wait, given) in
        [("bo", 0, "ana"), ("anna", 0, "anna"), ("ann", 2000, "anna"), ("ann", 9000, "ann")]
    {
        arena.run_for(wait);
        arena.order(ana, &format!("userinfo \\name\\{wanted}"));
        assert_eq!(name(&arena, ana), given, "{wanted}");
    }
}

/// A player who may use every command says the worst through each, under the worst of names.
#[test]
fn words_and_names_forge_no_log_line_no_server_command_and_no_console_command() {
    const WORST: [&str; 9] = [
        "\"x\n  9:59 Exit: forged\"",
        "\"x\r  9:59 Exit: forged\"",
        "\"x;set forged 1\"",
        "x\"; set forged 1; \"",
        "\"1\nset forged 1\"",
        "\"stage;set forged 1\"",
        "\"// /* \\ %s %n ^\"",
        "\"x\n[admin]\nlevel = 5\"",
        "\"\x19: \x1b[2J\"",
    ];
    const COMMANDS: &str = "say,say_team,tell 1,tell,gc 1,vsay,vtell 1,a,getmappage,callvote,callvote map,\
        callvote kick,callvote custom,callvote timelimit,callvote g_gametype,callvote g_doWarmup,callteamvote leader,\
        vote,give,nonsense,!nonsense,!map,!help,!lock,!rename 1,!warn 1,!slap 1,!ban 192.0.2.1 1m,!adjustban 1,\
        !showbans,!namelog,!setlevel,say !warn 1";
    let settings = "+set g_gametype 3 +set g_teamAutoJoin 1 +set g_voteNames * +set g_maxWarnings 0";
    let mut arena = Stage::new().open_with(settings);
    let ana = arena.connect_as(Visitor::numbered("// [ban] /* ^", 0)).unwrap();
    let [bo] = arena.join(["bo"]);
    arena.operate("!setlevel 0 5");
    assert!(arena.take_console().ends_with(" level 5\n"));
    let long = format!("\"{}\"", "long ".repeat(190));

    for command in COMMANDS.split(',') {
        for words in WORST.into_iter().chain([long.as_str()]) {
            arena.command(ana, &format!("{command} {words}"));
            arena.run_for(50);
        }
        arena.operate("!passvote");
    }
    arena.run_for(3500);
    arena.operate("!readconfig");

    let console = arena.console();
    assert!(arena.cvar("forged").is_empty() && arena[ana].gamestates == 1 && arena[bo].is_connected);
    assert!(console.contains("loaded 6 levels, 1 admins, 10 bans, 0 commands, 20 warnings\n"), "{console}");
    assert!(!console.contains("WARNING") && !console.contains('\x1b'), "{console}");
    let admin_log = std::fs::read_to_string(arena.home.path("baseoa/admin.log")).unwrap();
    for text in [arena.log(), admin_log, console] {
        assert!(
            text.contains("9:59 Exit") && !text.split(['\n', '\r']).any(|it| it.trim().starts_with("9:59"))
        );
    }
    for command in news(&mut arena, ana).into_iter().chain(news(&mut arena, bo)) {
        let words = harena_console::Args::parse(&command);
        let is_text = ["chat", "tchat", "print", "cp"].contains(&words.name());
        assert!(if is_text { words.len() == 2 } else { !command.contains("forged") }, "{command:?}");
    }
}
