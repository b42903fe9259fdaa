use std::fs;

use harena_vfs::{Roots, Vfs};

use super::{Destination, Plan};

const SAMPLE: &str = "format = 1\n[defaults]\nconfig = 'all.cfg'\ncvars = { sv_hostname = 'Zoë', fraglimit = 5 }\n\
                      [matches.Duel]\nport = 27_961\nmod = 'osp'\nmap = 'pit'\nlog = 'both'\ncommands = 'addbot sarge'\n\
                      [matches.duel-2]\nport = 27962\npublic = true\ncvars = { FragLimit = 0.5, g_doWarmup = true }\n";

fn read(text: impl AsRef<[u8]>) -> Result<Vec<Plan>, String> {
    read_with(text, &[])
}

fn read_with(text: impl AsRef<[u8]>, sets: &[(String, String)]) -> Result<Vec<Plan>, String> {
    let home = tempfile::tempdir().unwrap();
    let files = [
        ("baseoa/maps/oa_dm1.bsp", &b""[..]),
        ("osp/maps/pit.bsp", b""),
        ("all.cfg", b"\xEF\xBB\xBFset a 1"),
        ("six.cfg", b"echo a; SETA net_enabled \"3\"\r\nnet_ip6 ::1"),
        ("wrong.toml", b"[mods.osp]\nmemroy = 1"),
        ("m.toml", text.as_ref()),
    ];
    for (name, bytes) in files.map(|(name, bytes)| (home.path().join(name), bytes)) {
        fs::create_dir_all(name.parent().unwrap()).and_then(|()| fs::write(name, bytes)).unwrap();
    }
    let root = home.path().to_owned();
    let vfs = Vfs::open(&Roots {
        install: root.clone(),
        home: root.clone(),
        base_game: "baseoa".into(),
        game: None,
    });
    let plans = super::read(&root.join("m.toml"), &vfs, &root.join("policy.toml"), sets);
    plans.map_err(|error| error.replace(&root.join("").display().to_string(), ""))
}

#[test]
fn a_match_adds_to_the_defaults_however_the_file_was_saved() {
    let plans = read(SAMPLE).unwrap();
    let [one, two] = &plans[..] else { panic!("{plans:?}") };
    assert_eq!(
        (&*one.name, one.port, one.map.as_deref(), one.log),
        ("duel", 27961, Some("pit"), Destination::Both)
    );
    assert_eq!((&two.configs[..], two.is_public, &two.map), (&["set a 1".to_owned()][..], Some(true), &None));
    let cvars: Vec<_> = two.cvars.iter().map(|(name, value)| format!("{name} {value}")).collect();
    assert_eq!(cvars, ["sv_hostname Zo\u{c3}\u{ab}", "FragLimit 0.5", "g_doWarmup 1"]);

    let windows = format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n").replace("port", "Port"));
    assert_eq!(read(&windows).unwrap(), plans);
    assert_eq!(read(windows.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap(), plans);
    assert_eq!(read("[matches.a]\nport = 1").unwrap()[0].map.as_deref(), Some("oa_dm1"));
}

#[test]
fn a_slip_names_its_line_and_key() {
    let slips = [
        ("prot = 1", "3: prot: unknown key"),
        ("PORT = 2", "3: port: this key is given twice"),
        ("mod = '../x'", "3: mod: expected the plain name"),
        ("mod = 'ops'", "3: mod: there is no folder ops"),
        ("map = 'pit'", "3: map: a has no map pit"),
        ("config = ['all.cfg', 'gone.cfg']", "3: config: cannot read gone.cfg"),
        ("config = 'osp'", "3: config: cannot read osp: it is not an ordinary file"),
        ("policy = 'gone.toml'", "3: policy: cannot read gone.toml"),
        ("policy = 'wrong.toml'", "3: policy: wrong.toml:2: memroy: unknown key"),
        ("log = true", "3: log: expected \"file\""),
        ("cvars.net_port = 5", "3: net_port: use the key port"),
        ("cvars.net_ip = '::1'", "1: a: net_ip cannot be ::1"),
        ("cvars = { net_enabled = 2, net_ip6 = '127.0.0.1' }", "1: a: net_ip6 cannot be 127.0.0.1"),
        ("config = \"cfg\\new.cfg\"", "3: config: cannot read cfg ew.cfg"),
        ("cvars.a = [1]", "3: a: expected a string"),
        ("cvars.'a;b' = 1", "3: a;b: "),
        ("[matches.b]\nport = 1", "4: port: 1 is the port of a too"),
        ("[matches.b]\nport = 65536", "4: port: expected a number"),
        ("[matches.b]", "3: b: it needs a port"),
        ("[matches.A]", "3: a: this match is listed twice"),
        ("[matches.'../b']", "3: ../b: a match's name is"),
        ("[matches.all]", "3: all: this name is reserved"),
        ("[match.b]", "3: match: unknown key"),
        ("map = \"open", "3: "),
    ];
    for (text, expected) in slips {
        let error = read(format!("[matches.a]\nport = 1\n{text}")).unwrap_err();
        assert!(error.starts_with(&format!("m.toml:{expected}")), "{error}");
    }
    assert!(read("format = 2").unwrap_err().starts_with("m.toml:1: format: 2 is from a newer Harena"));
    assert!(read("").unwrap_err().contains("there is no match"));
}

#[test]
fn two_matches_share_a_port_only_on_addresses_of_their_own() {
    let clash = |one: &str, two: &str, sets: &[(String, String)]| {
        let text = format!("defaults.port = 1\nmatches.a = {{ {one} }}\nmatches.b = {{ {two} }}");
        let error = read_with(text, sets).err().unwrap_or_default();
        error.rsplit("its own ").next().unwrap().trim_end_matches(", as a number").to_owned()
    };
    let v4 = |address: &str| format!("cvars.net_ip = '{address}'");
    let v6 = |address: &str| format!("cvars.net_enabled = 2, cvars.net_ip6 = '{address}'");
    let [one, two] = ["127.0.0.1", "127.0.0.2"].map(v4);

    for address in ["127.0.0.1", "0.0.0.0", "", "LocalHost", "a.name"] {
        assert_eq!(clash(&one, &v4(address), &[]), "net_ip");
    }
    for address in ["[0:0::1]", "::", "localhost"] {
        assert_eq!(clash(&v6("::1"), &v6(address), &[]), "net_ip6");
    }
    for (one, two) in [(&one, &two), (&v6("::1"), &v6("::2")), (&v4(""), &v6(""))] {
        assert_eq!(clash(one, two, &[]), "");
    }
    let families = |bits: &str| [("Net_Enabled".to_owned(), bits.to_owned())];
    assert_eq!(clash(&one, &two, &families("3")), "net_ip6");
    for (more, sets, expected) in [
        ("cvars.net_enabled = 3", &families("1")[..], "net_ip6"),
        ("config = 'six.cfg'", &[], "net_ip6"),
        ("config = 'six.cfg'", &families("1"), ""),
    ] {
        assert_eq!(clash(&format!("{one}, {more}"), &format!("{two}, {more}"), sets), expected);
    }
}

#[test]
fn only_new_values_of_cvars_reach_a_running_match() {
    let plan = |rest| read(format!("[matches.a]\nport = 1\n{rest}")).unwrap().remove(0);
    let update = |rest| plan(rest).update_from(&plan("cvars = { a = 1, b = 2 }")).map(|cvars| cvars.len());

    assert_eq!(
        ["cvars = { b = 2, A = 1 }", "cvars = { a = 1, b = 3, c = 4 }"].map(update),
        [Some(0), Some(2)]
    );
    let restarts =
        ["cvars.a = 1", "cvars = { a = 1, b = 2, net_ip = 'x' }", "cvars = { a = 1, b = 2 }\nmod = 'osp'"];
    assert_eq!(restarts.map(update), [None; 3]);
}

#[test]
fn the_example_that_is_shipped_is_sound() {
    assert!(read(include_str!("../../../../../deploy/matches.toml")).is_ok_and(|plans| !plans.is_empty()));
}
