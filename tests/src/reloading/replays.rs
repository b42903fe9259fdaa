//! Recordings, and what comes of replaying them.

use std::fs;

use harena_console::ModuleKind;
use harena_vm::envelope::Format;
use harena_vm::tape::Outcome;
use harena_vm::{LoadError, Recording, Replayed, Source};

use super::{assert_has, edited, output, reload, start, tally};
use crate::arena::{Arena, Seat};
use crate::{home, legacy};

pub const FORMAT: Format = Format { name: "recording", magic: *b"HRN-PLAY", version: 1 };

/// The recordings whose names start with `prefix`, oldest first.
pub fn recordings(arena: &Arena, prefix: &str) -> Vec<Vec<u8>> {
    let entries = fs::read_dir(arena.host.common.vfs.writable_dir().join("replays")).into_iter().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.file_name().unwrap().to_string_lossy().starts_with(prefix));
    paths.sort();
    paths.iter().map(|path| fs::read(path).unwrap()).collect()
}

/// The outcome, and what the module printed.
fn replay_with(file: &[u8], other: Option<Vec<u8>>) -> Result<(Replayed, String), LoadError> {
    let (recording, mut printed) = (Recording::parse(file).unwrap(), String::new());
    let other = other.map(|bytes| Source::new(ModuleKind::Game, "the other".to_owned(), bytes));
    let replayed = harena_legacy::replay(&home::runtime(), &recording, other, &mut |text| printed += text)?;
    Ok((replayed, printed))
}

/// Replays `file`, which must end at the state hash that the server has `said`. Returns what the module printed.
pub fn assert_same_state(file: &[u8], said: &str) -> String {
    let (replayed, printed) = replay_with(file, None).unwrap();
    let Outcome::Finished { state: Some(state), recorded: Some(_) } = replayed.outcome else {
        panic!("{replayed}")
    };
    assert!(
        replayed.is_faithful() && said.contains(&format!("to the state hash {state}")),
        "{replayed}\n{said}"
    );
    printed
}

/// The parts of a file, inflated.
pub fn parts(file: &[u8]) -> Vec<Vec<u8>> {
    FORMAT.open(file).unwrap().iter().map(|part| part.unpack("", usize::MAX).unwrap()).collect()
}

/// Has players run about, turn and shoot.
fn brawl(arena: &mut Arena, seats: &[Seat], seconds: i32) {
    for second in 0..seconds {
        for (turn, &seat) in (3..).zip(seats) {
            let input = &mut arena[seat].input;
            (input.forward, input.buttons, input.angles[1]) = (127, second % 2, second * turn * 2711 % 65536);
        }
        arena.run_for(1000);
    }
}

#[test]
fn a_five_minute_match_replays_to_the_same_state_hash() {
    let mut arena = Arena::start(Default::default(), "+set vm_record 1 +set fraglimit 0 +map oa_dm4");
    let seats = arena.join(["ana", "bo"]);
    arena.operate("addbot sarge 4; addbot major 4; addbot grunt 4");
    brawl(&mut arena, &seats, 300);
    let said = output(&mut arena, "killserver");

    let [file] = &recordings(&arena, "match-")[..] else { panic!("{said}") };
    let printed = assert_same_state(file, &said);
    assert!(printed.matches(" killed ").count() > 10 && file.len() < 20 << 20, "{said}{printed}");
}

#[test]
fn openarenas_own_game_replays_from_its_start_and_from_the_middle_of_a_match() {
    for settings in ["+set vm_record 1", "+set vm_recordFaults 0"] {
        let mut arena = start(legacy::openarena("qagame"), settings);
        let seats = arena.join(["ana", "bo"]);
        arena.operate("addbot sarge 4");
        brawl(&mut arena, &seats, 5);
        arena.operate("vmrecord");
        arena.command(seats[0], "say hello");
        brawl(&mut arena, &seats, 20);
        arena.operate("kick bo; kick sarge");
        let said = output(&mut arena, "vmstoprecord");

        let printed = assert_same_state(&recordings(&arena, "")[0], &said);
        assert_has(&printed, &["hello", "ClientDisconnect: 1", "ClientDisconnect: 2"]);
        assert_eq!(printed.contains("ClientConnect: 0"), settings.ends_with('1'));
    }
}

#[test]
fn a_planted_panic_replays_to_the_same_file_and_line_however_long_the_match_has_been() {
    for meals in [0, 10] {
        let mut arena = start(tally(), "");
        fs::write(arena.home.path("mod/meal.dat"), vec![7; 1 << 20]).unwrap();
        arena.join(["ana"]);
        (0..meals).for_each(|_| arena.operate("count; gorge 4"));
        let said = output(&mut arena, "count; misbehave panic");
        assert_has(&said, &["To reproduce it: harena-mod replay "]);

        let file = &recordings(&arena, "fault-")[0];
        let (replayed, printed) = replay_with(file, None).unwrap();
        let Outcome::Faulted { fault, as_recorded: true } = &replayed.outcome else { panic!("{replayed}") };
        assert_has(&fault.cause, &["misdeeds.rs:24:20", "a planted panic"]);
        assert_has(&said, &[&fault.cause, &fault.backtrace_text()]);
        assert!(printed.ends_with(&format!("counted {}, crate true\n", meals + 1)), "{printed}");
        // Only the recent past has been kept.
        assert_eq!(printed.contains("connects"), meals == 0);
        assert!(parts(file).concat().len() < 24 << 20);
        let refusal = replay_with(file, Some(edited(tally(), "step=1,", "step=5,"))).err();
        assert_eq!(refusal.is_some_and(|it| it.to_string().contains("middle of a match")), meals > 0);
    }
}

#[test]
fn faults_of_a_c_game_replay_and_so_do_traps_that_call_it_back() {
    for (command, cause) in [("crash", "unreachable"), ("trap 20 99", "client 99"), ("trap 1 buffer", "text")]
    {
        let mut arena = start(legacy::c_mod("c-game", "qagame"), "");
        arena.join(["ana"]);
        let said = output(&mut arena, &format!("unlinked; evict; {command}"));

        let (replayed, printed) = replay_with(&recordings(&arena, "fault-")[0], None).unwrap();
        let Outcome::Faulted { fault, as_recorded: true } = &replayed.outcome else { panic!("{replayed}") };
        assert!(fault.cause.contains(cause) && said.contains(&fault.backtrace_text()), "{replayed}\n{said}");
        assert_has(&printed, &["filled: hit 70", "told of the drop: present\nafter the trap: gone"]);
    }
}

#[test]
fn other_code_is_stopped_where_it_first_diverges_and_may_print_what_it_likes() {
    let mut arena = start(tally(), "+set vm_record 1 +set tally_step 2");
    arena.operate("count; vmstoprecord");
    let file = &recordings(&arena, "match-")[0];

    let (replayed, printed) = replay_with(file, Some(edited(tally(), "counted ", "reached "))).unwrap();
    assert!(replayed.is_faithful() && printed == "reached 2, crate true\n", "{replayed}\n{printed}");

    let (replayed, _) = replay_with(file, Some(edited(tally(), "step=1,", "step=5,"))).unwrap();
    let Outcome::Diverged { deed, recorded: Some(recorded) } = &replayed.outcome else {
        panic!("{replayed}")
    };
    assert_has(&deed.cause, &["cvars.register(name: \"tally_step\", default: \"5\""]);
    assert_has(&recorded.cause, &["default: \"1\""]);
    assert_has(&replayed.to_string(), &["In Init", "tally.rs:"]);

    let c_game = legacy::c_mod("c-game", "qagame");
    let mut arena = start(&c_game, "+set vm_record 1");
    arena.join(["ana"]);
    arena.operate("evict; vmstoprecord");
    let other = edited(c_game, "was evicted", "was ejected");
    let (replayed, _) = replay_with(&recordings(&arena, "match-")[0], Some(other)).unwrap();
    assert_has(
        &replayed.to_string(),
        &["Now: trap 16(0, \"was ejected\")", "Recorded: trap 16(0, \"was evicted\")"],
    );
}

#[test]
fn each_code_of_a_reloaded_match_has_a_recording_of_its_own() {
    let mut arena = start(tally(), "+set vm_record 1");
    arena.operate("count");
    let first = reload(&mut arena, edited(tally(), "step=1,", "step=5,"));
    let second = output(&mut arena, "count; killserver");

    let files = recordings(&arena, "match-");
    assert_has(&assert_same_state(&files[0], &first), &["counted 1"]);
    assert_has(&assert_same_state(&files[1], &second), &["counted 6"]);
}

#[test]
fn a_recording_holds_no_secret_of_the_server_and_no_module_can_read_it() {
    let mut arena = start(tally(), "+set rconPassword swordfish +set vm_recordFaults 2");
    arena.join(["ana"]);
    arena.ask("10.9.9.9:1", "rcon swordfish misbehave pry");
    arena.operate("vmrecord mine; vmstoprecord");
    assert_has(&output(&mut arena, "peek replays/mine.replay"), &["read false"]);
    (0..6).for_each(|_| arena.operate("misbehave hoard; map_restart 0"));

    // Faults are recorded only now and then, and the old ones give way.
    assert_eq!((arena.console().matches("To reproduce").count(), recordings(&arena, "fault-").len()), (4, 2));
    let home = arena.home.path("");
    for file in recordings(&arena, "") {
        let text = String::from_utf8_lossy(&parts(&file).concat()).into_owned();
        assert!(!text.contains("swordfish") && !text.contains(&*home.to_string_lossy()));
    }
}

#[test]
fn a_damaged_recording_is_refused_and_a_forged_one_harms_nothing() {
    let mut arena = start(tally(), "+set vm_record 1");
    arena.operate("count; misbehave pry; vmstoprecord; savegame one");
    let file = recordings(&arena, "match-").remove(0);
    let refusal = |bytes: &[u8]| Recording::parse(bytes).err().unwrap().to_string();

    assert_has(&refusal(&file[..file.len() / 2]), &["damaged", "cut short"]);
    assert_has(&refusal(&[&file[..8], &[9], &file[9..]].concat()), &["version 9", "version 1"]);
    assert_has(
        &refusal(&fs::read(arena.home.path("mod/saves/one.save")).unwrap()),
        &["not a Harena recording"],
    );
    assert_has(&refusal(&FORMAT.begin().seal()), &["parts are missing"]);

    fs::remove_file(arena.home.path("mod/notes.txt")).unwrap();
    let (parts, mut unfaithful) = (parts(&file), 0);
    let reel = parts.len() - 2;
    for at in (0..parts[reel].len()).step_by(7) {
        let (mut forged, mut parts) = (FORMAT.begin(), parts.clone());
        parts[reel][at] ^= 0x81;
        parts.iter().for_each(|part| forged.add(part));
        let outcome = replay_with(&forged.seal(), None);
        assert!(outcome.iter().all(|(report, printed)| !format!("{report}{printed}").contains('\u{1b}')));
        unfaithful += usize::from(!outcome.is_ok_and(|(report, _)| report.is_faithful()));
    }
    assert!(unfaithful > 10 && !arena.home.path("mod/notes.txt").exists());
}
