use super::*;
use crate::Rights::{Operator, Remote};
use crate::{CvarSpec, ModuleKind};

const GAME: Rights = Rights::Module(ModuleKind::Game);
const UI: Rights = Rights::Module(ModuleKind::Ui);
const NONE: CvarFlags = CvarFlags::empty();

fn with(name: &'static str, default: &'static str, flags: CvarFlags) -> (Cvars, CvarId) {
    let mut cvars = Cvars::new();
    let id = cvars.declare(&CvarSpec::new(name, default, flags, ""));
    (cvars, id)
}

#[test]
fn a_value_set_early_survives_registration_in_any_case() {
    let mut cvars = Cvars::new();
    cvars.set("G_SPEED", "400.5", Operator).unwrap();
    let id = cvars.register("g_speed", "320", NONE, "", GAME).unwrap();
    let cvar = &cvars[id];
    assert_eq!((cvar.name(), cvar.int(), cvar.float(), cvar.default_text()), ("g_speed", 400, 400.5, "320"));
    assert_eq!(cvar.flags(), CvarFlags::VM_CREATED);
}

#[test]
fn an_early_value_that_the_cvar_would_refuse_is_dropped() {
    let mut cvars = Cvars::new();
    cvars.set_cheats_allowed(false);
    for (name, flags, writer) in [
        ("a", CvarFlags::ROM, Operator),
        ("b", CvarFlags::CHEAT, Operator),
        ("c", CvarFlags::USERINFO, Operator),
        ("d", CvarFlags::PROTECTED, GAME),
    ] {
        cvars.set(name, "x;y", writer).unwrap();
        let id = cvars.declare(&CvarSpec::new(name, "default", flags, ""));
        assert_eq!(cvars[id].text(), "default", "{flags:?}");
    }
}

#[test]
fn read_only_cvars_yield_to_force_alone() {
    for flags in [CvarFlags::ROM, CvarFlags::INIT] {
        let (mut cvars, id) = with("a", "0", flags);
        assert!(cvars.set("a", "1", Operator).is_err());
        assert_eq!(cvars.force("a", "2", GAME), Ok(SetOutcome::Changed));
        assert_eq!(cvars[id].int(), 2);
    }
}

#[test]
fn a_latched_value_waits_for_the_next_registration() {
    let (mut cvars, id) = with("g_gametype", "0", CvarFlags::LATCH);
    assert_eq!(cvars.set("g_gametype", "4", UI), Ok(SetOutcome::Latched));
    assert_eq!((cvars[id].int(), cvars[id].saved()), (0, Some(("4", UI))));
    cvars.register("g_gametype", "0", NONE, "", GAME).unwrap();
    assert_eq!((cvars[id].int(), cvars[id].writer()), (4, UI));

    cvars.set("g_gametype", "1", Operator).unwrap();
    cvars.set("g_gametype", "4", Operator).unwrap();
    assert!(!cvars.apply_latched(id));
}

#[test]
fn forbidding_cheats_resets_and_locks_them() {
    let (mut cvars, id) = with("timescale", "1", CvarFlags::CHEAT);
    cvars.set("timescale", "5", Operator).unwrap();
    cvars.set_cheats_allowed(false);
    assert_eq!(cvars[id].int(), 1);
    assert_eq!(cvars.set("timescale", "5", Operator), Err(CvarError::Cheat("timescale".into())));
}

#[test]
fn a_range_clamps_numbers_and_refuses_the_rest() {
    let mut cvars = Cvars::new();
    let id = cvars.declare(&CvarSpec::new("r_gamma", "1", NONE, "").range(0.5, 3.0));
    cvars.set("r_gamma", "9", Operator).unwrap();
    for text in ["1,5", "nan", "inf", ""] {
        assert!(matches!(cvars.force("r_gamma", text, UI), Err(CvarError::NotANumber { .. })), "{text}");
    }
    assert_eq!(cvars[id].text(), "3");
}

#[test]
fn info_cvars_refuse_what_would_break_the_string() {
    let (mut cvars, _) = with("name", "a", CvarFlags::USERINFO);
    for text in ["a\\ip\\x", "a\"", "a;quit", "a\nquit"] {
        assert_eq!(cvars.force("name", text, UI), Err(CvarError::BreaksInfo("name".into())));
    }
    cvars.set("script", "a;b", Operator).unwrap();
    assert!(cvars.add_flags("script", CvarFlags::SERVERINFO, Operator).is_err());
}

#[test]
fn versions_show_what_changed() {
    let (mut cvars, name) = with("name", "a", CvarFlags::USERINFO);
    let other = cvars.declare(&CvarSpec::new("other", "", CvarFlags::SERVERINFO, ""));
    let seen = cvars.version();
    cvars.set("name", "a", Operator).unwrap();
    cvars.register("name", "", CvarFlags::USERINFO, "", UI).unwrap();
    assert_eq!(cvars.version(), seen);

    cvars.set("name", "b", Operator).unwrap();
    assert!(cvars[name].version() > seen && cvars[other].version() <= seen);
    assert!(cvars.flags_version(CvarFlags::USERINFO) > seen);
    assert!(cvars.flags_version(CvarFlags::SERVERINFO) <= seen);
}

#[test]
fn secrets_are_out_of_a_modules_reach_even_before_they_are_declared() {
    let mut cvars = Cvars::new();
    for name in ["rconPassword", "sv_privatePassword", "fs_homepath"] {
        assert!(cvars.force(name, "mine", GAME).is_err());
        assert!(cvars.register(name, "mine", NONE, "", GAME).is_err());
        cvars.set(name, "secret", Operator).unwrap();

        assert_eq!(cvars.find(name, GAME), None);
        assert!(cvars.register(name, "", CvarFlags::SERVERINFO, "", GAME).is_err());
        assert!(cvars.add_flags(name, CvarFlags::SERVERINFO, UI).is_err());
        assert!(cvars.reset(name, UI).is_err() && cvars.unset(name, UI).is_err());
    }
    assert_eq!(cvars.with_flags(CvarFlags::INFO).count(), 0);
}

#[test]
fn a_module_reads_a_protected_cvar_but_changes_nothing() {
    let (mut cvars, id) = with("sv_master1", "", CvarFlags::LATCH);
    cvars.set("sv_master1", "pending", Operator).unwrap();
    assert_eq!(cvars.register("sv_master1", "mine", CvarFlags::ARCHIVE, "", GAME), Ok(id));
    assert!(cvars.force("SV_MASTER1", "mine", GAME).is_err());
    assert_eq!((cvars[id].text(), cvars[id].flags()), ("", CvarFlags::LATCH | CvarFlags::PROTECTED));
}

#[test]
fn a_module_gives_no_engine_only_flags_and_locks_no_engine_cvar() {
    let (mut cvars, rate) = with("rate", "3000", NONE);
    cvars.register("rate", "1", CvarFlags::ROM | CvarFlags::ARCHIVE, "", UI).unwrap();
    assert_eq!((cvars[rate].flags(), cvars[rate].default_text()), (CvarFlags::ARCHIVE, "3000"));
    let own = cvars.register("own", "", CvarFlags::from_bits_retain(0xFFFF_F880), "", UI).unwrap();
    assert_eq!(cvars[own].flags(), CvarFlags::VM_CREATED);
}

#[test]
fn only_the_menu_and_a_server_choose_the_mod() {
    let (mut cvars, _) = with("fs_game", "", CvarFlags::SYSTEMINFO);
    assert!(cvars.force("fs_game", "a", GAME).is_err());
    assert!(cvars.force("fs_game", "b", UI).is_ok() && cvars.force("fs_game", "c", Remote).is_ok());
}

#[test]
fn a_server_sets_only_systeminfo_and_its_own_and_neither_is_saved() {
    let (mut cvars, shared) = with("pmove_msec", "8", CvarFlags::SYSTEMINFO | CvarFlags::ARCHIVE);
    cvars.set("sensitivity", "5", Operator).unwrap();
    assert!(cvars.force("sensitivity", "0", Remote).is_err());
    assert!(cvars.force("net_port", "1", Remote).is_err());
    for value in ["11", "12"] {
        cvars.force("pmove_msec", value, Remote).unwrap();
        cvars.force("sv_theirs", value, Remote).unwrap();
    }
    assert_eq!((cvars[shared].int(), cvars[shared].saved()), (12, Some(("8", Operator))));
    assert_eq!(cvars.get("sv_theirs", Operator).unwrap().saved(), None);
}

#[test]
fn a_value_has_the_rights_of_whoever_supplied_its_text() {
    let mut cvars = Cvars::new();
    cvars.set("nextmap", "quit", Operator).unwrap();
    let id = cvars.register("nextmap", "rcon evil", NONE, "", GAME).unwrap();
    cvars.force("nextmap", "quit", GAME).unwrap();
    assert_eq!(cvars[id].writer(), Operator);
    cvars.reset("nextmap", Operator).unwrap();
    assert_eq!((cvars[id].text(), cvars[id].writer()), ("rcon evil", GAME));
}

#[test]
fn an_id_outlives_unset() {
    let (mut cvars, _) = with("engine", "", NONE);
    assert_eq!(cvars.unset("engine", Operator), Err(CvarError::InUse("engine".into())));
    cvars.set("mine", "1", Operator).unwrap();
    let id = cvars.find("mine", GAME).unwrap();
    cvars.unset("mine", Operator).unwrap();
    assert_eq!((cvars.find("mine", Operator), cvars[id].text()), (None, ""));
    cvars.set("MINE", "2", Operator).unwrap();
    assert_eq!(cvars[id].int(), 2);
}

#[test]
fn one_mods_cvars_do_not_pass_to_the_next() {
    let (mut cvars, rate) = with("rate", "3000", CvarFlags::ARCHIVE);
    cvars.force("rate", "1", UI).unwrap();
    cvars.register("theirs", "1", CvarFlags::ARCHIVE, "", GAME).unwrap();
    let tuned = cvars.register("tuned", "1", CvarFlags::ARCHIVE, "", GAME).unwrap();
    cvars.set("tuned", "2", Operator).unwrap();
    cvars.register("stowaway", "1", CvarFlags::NORESTART | CvarFlags::USERINFO, "", GAME).unwrap();

    cvars.forget_modules();
    assert_eq!((cvars[rate].int(), cvars.find("theirs", Operator)), (3000, None));
    assert_eq!((cvars[tuned].int(), cvars[tuned].flags()), (2, CvarFlags::USER_CREATED));
    assert_eq!(cvars.find("stowaway", Operator), None);
}

#[test]
fn names_values_and_their_number_are_limited() {
    let mut cvars = Cvars::new();
    for name in ["", "a b", "a;b", "a\\b", "a\"", "//trap_GetValue", &"a".repeat(128)] {
        assert_eq!(cvars.set(name, "", Operator), Err(CvarError::BadName), "{name}");
    }
    assert_eq!(cvars.set("a", &"é".repeat(8192), GAME), Err(CvarError::TooLong("a".into())));
    let made = (0..9000).filter(|n| cvars.force(&format!("v{n}"), "", GAME).is_ok()).count();
    assert_eq!(made, MAX_CVARS);
    assert!(cvars.set("still_room", &"é".repeat(8191), Operator).is_ok());
}

#[test]
fn a_module_that_fills_its_share_starves_neither_another_nor_its_successor() {
    let [game, ui] = [ModuleKind::Game, ModuleKind::Ui].map(Rights::Module);
    let mut cvars = Cvars::new();
    for round in 0..6 {
        let made = (0..).take_while(|n| cvars.set(&format!("junk{round}_{n}"), "1", game).is_ok()).count();
        assert_eq!(made, MAX_CVARS);
        assert!(cvars.set(&format!("menu{round}"), "1", ui).is_ok());
        cvars.evict_hoard(game);
    }
    assert!(cvars.slots.len() <= 4 * MAX_CVARS && cvars.get("menu0", ui).is_some());
    let long = (0..).find_map(|n| cvars.set(&format!("long{n}"), &"x".repeat(8000), game).err());
    assert!(matches!(long, Some(CvarError::TooMuchText(_))));
}

#[test]
fn a_granted_cvar_is_open_to_that_module_until_the_mod_changes() {
    let [game, ui] = [ModuleKind::Game, ModuleKind::Ui].map(Rights::Module);
    let mut cvars = Cvars::new();
    cvars.set("rconPassword", "secret", Operator).unwrap();
    cvars.grant(ModuleKind::Game, ["rconpassword".to_owned()].into());
    assert!(cvars.get("RconPassword", game).is_some() && cvars.get("rconPassword", ui).is_none());
    cvars.forget_modules();
    assert!(cvars.set("rconPassword", "x", game).is_err());
}
