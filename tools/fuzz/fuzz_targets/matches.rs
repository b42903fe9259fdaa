//! The file of `--matches`: a slip is told in one line, and what passes can run side by side.
//!
//! The input is a config that the file may name as `a.cfg`, a zero, and the file.

#![no_main]

// Its crate needs wasmtime, but this module does not.
#[path = "../../../engine/dedicated/src/fleet"]
mod fleet {
    pub mod file;
}

use std::fs;
use std::path::PathBuf;
use std::sync::LazyLock;

use fleet::file::{self, Plan};
use harena_formats::text;
use harena_fuzz::{Input, seeds};
use harena_vfs::{Roots, Vfs};

/// A home with two maps, a mod and two policies, and its search path.
static HOME: LazyLock<(PathBuf, Vfs)> = LazyLock::new(|| {
    let home = tempfile::Builder::new().prefix("harena-fuzz-").tempdir().unwrap().keep();
    for (name, text) in [
        ("baseoa/maps/oa_dm1.bsp", ""),
        ("osp/maps/pit.bsp", ""),
        ("good.toml", "mods.osp.memory = 1"),
        ("bad.toml", "mods = 1"),
    ] {
        let path = home.join(name);
        fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, text)).unwrap();
    }
    let roots = Roots { install: home.clone(), home: home.clone(), base_game: "baseoa".into(), game: None };
    (home, Vfs::open(&roots))
});

libfuzzer_sys::fuzz_target!(init: seeds::plant(first_inputs), |bytes: &[u8]| {
    let (mut input, (home, vfs)) = (Input::new(bytes), &*HOME);
    let path = home.join("matches.toml");
    for (file, bytes) in [(&home.join("a.cfg"), &text::encode(&input.text())[..]), (&path, input.rest())] {
        // Some file systems wait for the disk when a file is written over.
        fs::remove_file(file).ok();
        fs::write(file, bytes).unwrap();
    }
    match file::read(&path, vfs, &home.join("policy.toml"), &[]) {
        Ok(plans) => check(&plans),
        Err(error) => assert!(error.contains("matches.toml:") && !error.contains('\n'), "{error:?}"),
    }
});

fn check(plans: &[Plan]) {
    assert!(!plans.is_empty());
    for (index, plan) in plans.iter().enumerate() {
        assert!(harena_vfs::is_plain_name(&plan.name) && plan.name != file::ALL);
        assert!(plan.game.iter().all(|game| harena_vfs::is_game_name(game)));
        assert!(plan.cvars.iter().all(|(name, _)| !name.to_ascii_lowercase().starts_with("fs_")));
        assert_eq!(plan.update_from(plan), Some(Vec::new()));
        assert!(plans[..index].iter().all(|other| other.name != plan.name && plan.clash(other).is_none()));
    }
}

fn first_inputs() -> Vec<Vec<u8>> {
    let files = [
        include_str!("../../../deploy/matches.toml"),
        "[defaults]\nconfig = ['a.cfg']\nlog = 'both'\n[matches.A]\nport = 27_960\nmod = 'osp'\nmap = 'pit'\n\
         policy = 'good.toml'\npublic = true\ncommands = \"say \\u0061\"\ncvars = { a = 0.5, B = false }\n",
        "\u{FEFF}defaults.port = 1\r\nmatches.a = { config = 'a.cfg' }\r\nmatches.b.cvars.net_ip = '127.0.0.2'",
        "matches.a = { port = 0, policy = 'bad.toml' }",
    ];
    files.iter().map(|file| format!("seta net_enabled 2; net_ip6 [::1]\0{file}").into_bytes()).collect()
}
