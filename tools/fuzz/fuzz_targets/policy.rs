//! `mod.toml` and `policy.toml`: what a player is shown is one line, and granting adds just what was asked.
//!
//! The input is a mod's name, its manifest and a policy, with a zero between them.

#![no_main]

use harena_formats::text;
use harena_fuzz::{Input, seeds};
use harena_policy::{Digest, Grant, Manifest, Policy, PolicyError};

libfuzzer_sys::fuzz_target!(init: seeds::plant(first_inputs), |bytes: &[u8]| {
    let mut input = Input::new(bytes);
    let (name, manifest, file) = (input.text(), text::encode(&input.text()), input.rest());
    let asks = Manifest::parse("mod.toml", &manifest).inspect_err(check_error).unwrap_or_default().asks;
    assert!(is_one_line(&asks.to_string()));
    for want in asks.iter() {
        let alone = Manifest::parse("mod.toml", format!("[permissions]\n{}", want.as_toml()).as_bytes());
        assert!(alone.unwrap().asks.iter().eq([want]));
    }

    let Ok(old) = Policy::parse("policy.toml", file).inspect_err(check_error) else { return };
    let pins = name.len().is_multiple_of(2).then(|| [Digest([7; 32])].into());
    let more = Grant { permissions: asks, pins };
    let granted = match Policy::grant("policy.toml", file, &name, &more) {
        Ok(granted) => granted,
        Err(error) => return assert!(error.to_string().ends_with("names at most"), "{error}"),
    };
    let new = Policy::parse("policy.toml", &granted).unwrap();
    let (before, after) = (old.of(&name), new.of(&name));
    assert!(more.permissions.beyond(&after.permissions).is_empty());
    assert!(before.permissions.beyond(&after.permissions).is_empty());
    assert!(after.permissions.beyond(&before.permissions).beyond(&more.permissions).is_empty());
    assert_eq!(after.pins.is_some(), before.pins.is_some() || more.pins.is_some());
    assert_eq!(new.pinned_only, old.pinned_only);
    assert!(name.eq_ignore_ascii_case("other") || new.of("other") == old.of("other"));
});

fn first_inputs() -> Vec<Vec<u8>> {
    let manifest = "format = 1\n[permissions]\nmemory = 512\ntime = 9\ndisk = 1\n\
        commands = [\"quit\"]\ncvars = 'net_port'\nread = [\"a/*.cfg\"]\nwrite = [\"b\\\\c.cfg\"]\n";
    let policies = [
        String::new(),
        format!("pinned_only = true # Why.\n[mods.Osp]\nMemory = 9\n[mods.other]\nsha256 = ['{:064}']\n", 0),
        "mods = { osp = { read = \"\\u0061\" }, other = {} }".to_owned(),
        "\u{FEFF}mods.osp.disk = 0x10\r\nmods.other.cvars = [\r\n'a', # Why.\r\n]".to_owned(),
    ];
    policies.iter().map(|policy| format!("osp\0{manifest}\0{policy}").into_bytes()).collect()
}

fn check_error(error: &PolicyError) {
    assert!(is_one_line(&error.to_string()), "{error:?}");
}

fn is_one_line(message: &str) -> bool {
    message.chars().all(|character| !character.is_ascii_control() && character <= '\u{FF}')
}
