use crate::{Digest, Grant, Manifest, Policy, Want};

const ASKING: &str = "format = 1\n[build]\nflags = []\n[permissions]\nmemory = 512\n\
                      commands = [\"Quit\"]\nread = 'Maps\\*.cfg'\n";

fn policy(text: &str) -> Result<Policy, String> {
    Policy::parse("policy.toml", text.as_bytes()).map_err(|error| error.to_string())
}

#[test]
fn a_manifest_reads_the_same_however_it_was_saved() {
    let wide = format!("\u{feff}{ASKING}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let saved =
        [format!("\u{feff}{}", ASKING.replace('\n', "\r\n")).into_bytes(), wide, ASKING.trim().into()];
    for bytes in saved.into_iter().chain([ASKING.replace("[perm", "[Perm").replace("mem", "MEM").into()]) {
        let asks = Manifest::parse("mod.toml", &bytes).unwrap().asks;
        assert_eq!(asks.to_string(), "use 512 MiB of memory; run quit; read maps/*.cfg");
    }
}

#[test]
fn a_permission_covers_smaller_numbers_and_matching_paths() {
    let asks = Manifest::parse("mod.toml", ASKING.as_bytes()).unwrap().asks;
    let read = |path| Want::Read(Want::path(path));
    for want in [Want::Memory(300), Want::Command("quit".into()), read("./MAPS//dm.cfg")] {
        assert!(asks.allow(&want), "{want}");
    }
    for want in [Want::Memory(513), Want::Time(1), read("maps/dm.cfg.bak"), Want::Write("maps/dm.cfg".into())]
    {
        assert!(!asks.allow(&want), "{want}");
    }
}

#[test]
fn a_slip_names_its_line_and_key() {
    let slips = [
        ("[mods.a]\n\nmemroy = 1", "3: memroy: unknown key"),
        ("[mods.a]\nmemory = \"1G\"", "2: memory: expected a whole number of MiB"),
        ("[mods.a]\nsha256 = [\"abc\"]", "2: sha256: expected 64"),
        ("[mods.a]\ncommands = [\"permit\"]", "2: commands: no mod can be allowed to run permit"),
        ("[mods.a]\ncvars = \"VM_onFault\"", "2: cvars: no mod can be allowed"),
        ("[mods.a]\n[mods.A]", "2: a: this mod is listed twice"),
        ("[mod.a]", "1: mod: unknown key"),
        ("format = 2\nnew = 1", "1: format: 2 is from a newer Harena"),
        ("\n[mods.a", "2: "),
    ];
    for (text, expected) in slips {
        let error = policy(text).unwrap_err();
        assert!(error.starts_with(&format!("policy.toml:{expected}")), "{error}");
    }
}

#[test]
fn granting_adds_to_a_policy_and_keeps_its_comments() {
    let more = Grant {
        permissions: Manifest::parse("mod.toml", ASKING.as_bytes()).unwrap().asks,
        pins: Some([Digest([0xab; 32])].into()),
    };
    let by_hand = "# caf\u{e9}\n[mods.OSP]\nMemory = 600 # plenty\ncommands = [\"rcon\"]\n";
    for old in ["", by_hand, "mods = { other = { disk = 1 } }", "mods.osp.time = 9"] {
        let new = String::from_utf8(Policy::grant("p", old.as_bytes(), "osp", &more).unwrap()).unwrap();
        let (before, after) = (policy(old).unwrap().of("osp"), policy(&new).unwrap().of("osp"));
        assert!(more.permissions.beyond(&after.permissions).is_empty(), "{new}");
        assert!(before.permissions.beyond(&after.permissions).is_empty(), "{new}");
        assert_eq!(after.pins, more.pins);
        assert!(old != by_hand || new.contains("# caf\u{e9}") && new.contains("600 # plenty"), "{new}");
    }
}

#[test]
fn a_first_grant_goes_below_the_comments() {
    let grant = |old: &str| Policy::grant("p", old.as_bytes(), "osp", &Grant::default()).unwrap();
    for old in ["# Mine\n# Ours\n", "\u{FEFF}# Mine\r\n# Ours"] {
        assert_eq!(grant(old), [&b"# Mine\n# Ours\n"[..], &grant("")].concat());
    }
}

#[test]
fn the_line_that_a_denial_suggests_grants_what_was_denied() {
    for want in [Want::Disk(4096), Want::Cvar("sv_dlurl".into()), Want::Write("it's.cfg".into())] {
        let policy = policy(&format!("{}\n{}", Policy::heading("my mod.2"), want.as_toml())).unwrap();
        assert!(policy.of("My Mod.2").permissions.allow(&want));
    }
}
