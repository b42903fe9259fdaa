//! The demos that come with OpenArena, which real servers wrote.

use harena_formats::info::Info;
use harena_vfs::{Roots, Vfs};

use crate::bits::{Reader, Writer};
use crate::opcode::server;
use crate::reliable::Command;
use crate::*;

const NEWEST: &str = "demos/demo088-test1.dm_71";

fn installed() -> Vfs {
    let install = harena_vfs::find_install().expect("OpenArena's data is not installed");
    // Nothing is written, and no user's files may take part.
    Vfs::open(&Roots {
        home: install.clone(),
        install,
        base_game: harena_vfs::BASE_GAME.to_owned(),
        game: None,
    })
}

fn play(file: &[u8]) -> Vec<ServerEvent> {
    let mut client = ClientEnd::for_demo();
    let records = demo::records(file).map(Result::unwrap);
    records.flat_map(|record| client.receive_message(record.sequence, record.message).unwrap()).collect()
}

/// Reads `message` and writes it again. `earlier` holds the snapshots before it, and gains its own.
fn rewrite(number: i32, message: &[u8], baselines: &mut Baselines, earlier: &mut Vec<Snapshot>) -> Vec<u8> {
    let (mut input, mut out) = (Reader::new(message), Writer::default());
    out.int(input.int().unwrap());
    loop {
        match input.byte().unwrap() {
            server::COMMAND => Command::read(&mut input).unwrap().write(&mut out, server::COMMAND),
            server::GAMESTATE => {
                let gamestate = Gamestate::read(&mut input).unwrap();
                out.byte(server::GAMESTATE);
                gamestate.write(&mut out, gamestate.command_sequence, MAX_MESSAGE_BYTES);
                *baselines = gamestate.baselines;
            }
            server::SNAPSHOT => {
                let mut base = None;
                let find = |number| {
                    base = earlier.iter().rfind(|old| old.number == number);
                    base
                };
                let snapshot = Snapshot::read(&mut input, number, find, baselines).unwrap().unwrap();
                out.byte(server::SNAPSHOT);
                snapshot.write(&mut out, number, base, |entity| baselines.get(entity), MAX_MESSAGE_BYTES);
                earlier.push(snapshot);
            }
            opcode => {
                out.byte(opcode);
                return out.finish();
            }
        }
    }
}

#[test]
fn every_installed_demo_decodes_into_a_plausible_match() {
    let vfs = installed();
    let mut paths: Vec<_> = vfs.list("demos", ".dm_70").iter().map(|name| format!("demos/{name}")).collect();
    assert_eq!(paths.len(), 9);
    paths.push(NEWEST.to_owned());
    for path in paths {
        let file = vfs.read(&path).unwrap();
        let events = play(&file);
        let ServerEvent::Gamestate(gamestate) = &events[0] else { panic!("{path} starts with no gamestate") };
        assert_eq!(gamestate.configstrings.get(20), if path == NEWEST { "baseoa-1" } else { "baseq3-1" });

        let snapshots = super::link::snapshots(&events);
        assert_eq!(snapshots.len() + 1, demo::records(&file).count(), "{path}");
        assert!(snapshots.is_sorted_by_key(|snapshot| snapshot.server_time), "{path}");
        for Snapshot { player, entities, .. } in &snapshots {
            let places = entities.iter().map(|entity| entity.position.base).chain([player.origin]);
            assert!(places.flat_map(|place| place.to_array()).all(|axis| axis.abs() < 65_536.0), "{path}");
        }
    }
}

#[test]
fn the_newest_demo_names_its_map_and_server() {
    let file = installed().read(NEWEST).unwrap();
    assert_eq!(demo::records(&file).count(), 3389);
    let ServerEvent::Gamestate(Gamestate { configstrings, .. }) = play(&file).remove(0) else { panic!() };
    let info = Info::parse(configstrings.get(Configstrings::SERVER_INFO));
    assert_eq!(info.get("mapname").unwrap().to_lowercase(), "oa_shouse");
    assert_ne!(configstrings.server_id(), 0);
}

#[test]
fn writing_what_was_read_gives_the_same_bytes() {
    let file = installed().read(NEWEST).unwrap();
    let (mut baselines, mut earlier) = (Baselines::default(), Vec::new());
    let mut different = 0;
    for demo::Record { sequence, message } in demo::records(&file).map(Result::unwrap) {
        let ours = rewrite(sequence, message, &mut baselines, &mut earlier);
        assert!(ours.len() <= message.len());
        // The last byte may hold nothing but what was in the writer's buffer before.
        different += usize::from(!message.starts_with(&ours[..ours.len() - 1]));
    }
    // In these of the 3,389, the server sent a change that the wire cannot show, such as 0.0 to -0.0.
    assert_eq!(different, 71);
}
