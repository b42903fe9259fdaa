//! Recordings replay. They pin the tape's encoding, the digest of every call and syscall, and what becomes of bytecode.

use std::fs;
use std::path::Path;

use harena_console::ModuleKind;
use harena_vm::envelope::Format;
use harena_vm::tape::Outcome;
use harena_vm::{Recording, Source};

use super::{bytecode, modules, pit, releases, write};
use crate::arena::Arena;
use crate::home;
use crate::reloading::assert_has;
use crate::reloading::replays::{FORMAT, parts, recordings};

/// Stands for a recording's own module, so that no built code is kept. Its source is, and is built again.
const EMPTY_COMPONENT: &[u8] = b"\0asm\x0d\0\x01\0";

pub fn make(release: &Path) {
    let arguments = format!("{} +set fs_game sample +set vm_record 1 +map pit", pit::SETTINGS);
    let mut arena = Arena::start(modules::home(), &arguments);
    modules::tour_game(&mut arena);
    arena.operate("loadgame tour");
    arena.run_for(500);
    arena.operate("killserver");
    let [tour, restored] = &recordings(&arena, "match-")[..] else { panic!("{}", arena.console()) };
    write(&release.join("recordings/tour.replay"), without_module(tour));
    write(&release.join("recordings/restored.replay"), without_module(restored));

    let arguments = format!("{} +set fs_game old +set vm_recordFaults 0 +map pit", pit::SETTINGS);
    let mut arena = Arena::start(pit::home().with("old/vm/qagame.qvm", bytecode::game()), &arguments);
    arena.run_for(500);
    arena.operate("vmrecord");
    arena.run_for(500);
    arena.operate("vmstoprecord");
    write(&release.join("recordings/bytecode.replay"), &recordings(&arena, "")[0]);
}

fn without_module(file: &[u8]) -> Vec<u8> {
    let version = u32::from_le_bytes(file[8..12].try_into().unwrap());
    let (mut parts, mut hollow) = (parts(file), Format { version, ..FORMAT }.begin());
    parts[1] = EMPTY_COMPONENT.to_vec();
    parts.iter().for_each(|part| hollow.add(part));
    hollow.seal()
}

pub fn check(release: &Path) {
    let replay = |name: &str, module: Option<Vec<u8>>| {
        let file = fs::read(release.join("recordings").join(name)).expect(name);
        let (recording, mut printed) = (Recording::parse(&file).unwrap(), String::new());
        let module = module.map(|bytes| Source::new(ModuleKind::Game, "the sample".to_owned(), bytes));
        let replayed =
            harena_legacy::replay(&home::runtime(), &recording, module, &mut |text| printed += text);
        let replayed = replayed.unwrap();
        assert!(replayed.is_faithful() && recording.about.map == "pit", "{name}: {replayed}");
        (replayed.outcome, printed)
    };

    modules::assert_game_toured(&replay("tour.replay", Some(modules::game())).1);
    let (_, printed) = replay("restored.replay", Some(modules::game()));
    assert_has(&printed, &["(\"restore\", 7, [1, 2, 3], true)", "(\"resume\", 1)", "(\"shutdown\", false)"]);

    // It begins with an image of memory, and ends with a hash of it.
    let (outcome, printed) = replay("bytecode.replay", None);
    assert!(matches!(outcome, Outcome::Finished { recorded: Some(_), .. }) && printed.starts_with("pitpit"));
}

#[test]
fn what_each_release_recorded_replays() {
    releases().iter().for_each(|release| check(release));
}
