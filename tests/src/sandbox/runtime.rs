//! The limits of the WebAssembly runtime itself.

use std::fs;
use std::sync::Arc;
use std::time::Duration;

use harena_console::ModuleKind;
use harena_vm::{Limits, Runtime};

use super::rig::{ALL, Front, GAMES, Rig, each};
use super::wasm;
use crate::home::{self, Home};

#[test]
fn rule_39_a_frame_that_never_ends_is_stopped_in_a_loop_or_in_a_straight_line() {
    each(&ALL, |rig| {
        rig.grant("time = 50");
        let in_memory = (rig.puppet.0 == Front::Component).then_some("scrub");
        for misdeed in ["spin", "chatter", "rummage", "march"].into_iter().chain(in_memory) {
            let said = rig.faults_at("frame", misdeed, "time limit of 50ms for one call");
            assert!(
                said.contains("To allow it, put time = 100") && !said.contains("reached the end"),
                "{said}"
            );
        }
    });
}

#[test]
fn rule_39_a_start_has_a_longer_limit() {
    each(&ALL, |rig| {
        rig.grant("time = 20");
        rig.faults_at("init", "spin", "time limit of 300ms for a start");
    });
}

#[test]
fn rule_39_no_one_syscall_takes_a_list_of_any_length() {
    each(&GAMES[..1], |rig| _ = rig.faults("breach links", "4097 updates are more than 4096"));
}

#[test]
fn rule_40_memory_stack_tables_instances_and_reentry_are_limited() {
    let table = wasm::core_module(4, &[&[1, 0x70, 0][..], &wasm::number(1 << 21)].concat());
    let memory = wasm::core_module(5, &[&[1, 0][..], &wasm::number(5000)].concat());
    each(&ALL, |rig| {
        let (puppet, file) = (rig.puppet, rig.puppet.file());
        rig.faults("hoard", "memory limit of 256 MiB");
        rig.faults("recurse", "stack");
        rig.rejects(&file, &wasm::holding(puppet, &table, 1), "tables of more than");
        rig.rejects(&file, &wasm::holding(puppet, &memory, 1), "memory limit of 256 MiB");
        match (puppet.0, puppet.1) {
            (Front::Component, _) => {
                rig.rejects(&file, &wasm::holding(puppet, &wasm::long_function(0), 100), "instance count")
            }
            (_, ModuleKind::Cgame) => {}
            _ => _ = rig.faults("again", "more than 32 deep"),
        }
    });
}

#[test]
fn rule_41_one_syscall_hands_the_engine_only_so_much() {
    each(&ALL, |rig| match rig.puppet.0 {
        Front::Component => {
            rig.allows("write large.dat {4000000}");
            rig.faults("write larger.dat {17000000}", "too much data");
            assert!(rig.find("larger").is_empty());
        }
        Front::Legacy => _ = rig.faults("print {70000}", "has no end"),
    });
}

#[test]
fn rule_42_a_huge_module_or_function_is_not_compiled() {
    let function = wasm::long_function(5 << 20);
    each(&ALL, |rig| {
        let (puppet, file) = (rig.puppet, rig.puppet.file());
        rig.rejects(&file, &wasm::holding(puppet, &function, 1), "4 MiB");
        if puppet.1 == ModuleKind::Game {
            rig.rejects(&file, &wasm::padded(puppet, 64 << 20), "64 MiB");
        }
    });
}

#[test]
fn rule_42_compiling_has_a_deadline() {
    let compiler =
        home::target_folder().join("harena-server").with_extension(std::env::consts::EXE_EXTENSION);
    assert!(compiler.exists(), "{} is missing; `cargo build --release` makes it", compiler.display());
    let limits = Limits { compile_time: Duration::from_millis(1), ..Limits::default() };
    let cache = home::target_folder().join("scenario-cache");
    let runtime =
        Arc::new(Runtime::new(harena_stock::MODULES, limits, Some(cache)).unwrap().with_compiler(compiler));
    for puppet in GAMES {
        let mut rig = Rig::idle(puppet, runtime.clone(), Home::default());
        let module = if puppet.0 == Front::Legacy {
            crate::legacy::openarena("qagame")
        } else {
            crate::mods::component("one_hit")
        };
        // No cache has seen these bytes.
        rig.put(&puppet.file(), [module, vec![0, 2, 0, 42]].concat());

        let said = rig.remount();

        assert!(said.contains("compiling it ran past the limit of"), "{said}");
        rig.play_on();
    }
}

#[test]
fn rule_43_compiled_code_comes_only_from_the_engines_own_cache() {
    each(&ALL, |rig| {
        let cache = fs::read_dir(home::target_folder().join("scenario-cache")).unwrap();
        let entries = cache
            .map(|entry| entry.unwrap().path())
            .filter(|path| path.extension().is_some_and(|it| it == "cwasm"));
        let genuine = entries.filter_map(|path| fs::read(path).ok()).next().unwrap();

        rig.rejects(&rig.puppet.file(), &genuine, "neither WebAssembly nor QVM");
        rig.refuses("write ../cache/planted.cwasm code");
        rig.refuses("write cache/planted.cwasm code");
        assert!(rig.find("planted").is_empty());
    });
}

#[test]
fn rule_44_control_characters_never_reach_the_terminal() {
    const NASTY: &str = "a%1B]0;title%07%1B[2J%9B2J%08%0D%7Fz";
    each(&ALL, |rig| {
        let orders = [
            format!("print \"{NASTY}%0A\""),
            format!("run \"echo %22{NASTY}%22\""),
            format!("write \"{NASTY}\" text"),
        ];
        let mut said: String = orders.iter().map(|order| rig.tell(order)).collect();
        rig.ask(&format!("set shown \"{NASTY}\""));
        said += &rig.operate("print shown; cvarlist shown");

        assert!(
            said.contains("title") && !said.contains(|it: char| it.is_control() && it != '\n' && it != '\t'),
            "{said:?}"
        );
        // A byte that is no part of UTF-8 would show as this, and 0x9B alone starts an escape.
        assert!(!said.contains(char::REPLACEMENT_CHARACTER), "{said:?}");
    });
}

#[test]
fn rule_45_only_the_engines_own_interfaces_are_linked() {
    each(&ALL, |rig| {
        let name =
            if rig.puppet.0 == Front::Legacy { "wasi_snapshot_preview1" } else { "wasi:sockets/tcp@0.2.0" };
        rig.rejects(&rig.puppet.file(), &wasm::importing(rig.puppet, name), name);
    });
}

#[test]
fn rule_46_a_fault_is_logged_with_file_and_line_and_nothing_of_the_module_is_kept() {
    each(&ALL, |rig| {
        let (file, cause) = if rig.puppet.0 == Front::Legacy {
            ("puppet.c:", "unreachable")
        } else {
            ("script.rs:", "a planted panic")
        };
        rig.put(&rig.puppet.file(), rig.puppet.as_built());
        rig.restart();
        rig.ask("run \"wait 8; set haunted 1\"");

        let said = rig.faults("crash", cause);

        assert!(
            said.lines()
                .any(|line| line.starts_with("    in ") && line.contains("misbehave") && line.contains(file)),
            "{said}"
        );
        rig.run_for(500);
        assert_eq!(rig.ask("get haunted"), "");
    });
}

#[test]
fn rule_47_wasmtime_is_a_long_term_release() {
    let lock = include_str!("../../../Cargo.lock").replace('\r', "");
    let (_, version) = lock.split_once("name = \"wasmtime\"\nversion = \"").unwrap();

    assert_eq!(version.split('.').next().unwrap().parse::<u32>().unwrap() % 12, 0, "{version:.8}");
}
