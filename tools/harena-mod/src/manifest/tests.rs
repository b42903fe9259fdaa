use super::*;

const WHOLE: &str = r#"format = 1

[mod]
name = "Hill-2"
version = 1.10
description = "König of the hill"
Language = "C"

[run]
map = "oa_dm4"
cvars = { sv_Hostname = "A b", fraglimit = 7.50, g_friendlyFire = true }
commands = ["addbot sarge 3", "bind x +attack"]
"#;

#[test]
fn a_manifest_reads_the_same_however_it_was_saved() {
    let windows = format!("\u{feff}{}", WHOLE.replace('\n', "\r\n"));
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [WHOLE.into(), windows.into_bytes(), utf16] {
        let Manifest { name, version, description, language, run, strays, .. } =
            Manifest::parse(FILE, bytes).unwrap();

        assert_eq!([name, version, description].map(Option::unwrap), ["Hill-2", "1.10", "König of the hill"]);
        assert_eq!((language, run.map.as_deref(), strays), (Some(Language::C), Some("oa_dm4"), Vec::new()));
        let cvars: Vec<String> = run.cvars.iter().map(|(name, value)| format!("{name}={value}")).collect();
        assert_eq!(cvars, ["sv_Hostname=A b", "fraglimit=7.50", "g_friendlyFire=1"]);
        assert_eq!(run.commands, ["addbot sarge 3", "bind x +attack"]);
    }
}

#[test]
fn mistakes_name_the_line_and_the_key() {
    for (text, complaint) in [
        ("format = 2\n[mod]\nnew = 1", "1: format: 2 is from a newer Harena"),
        ("\nmod = 'x'", "2: mod: expected a table, as in [mod]"),
        ("\n[mod]\nversion = '1'", "2: mod: needs a name"),
        ("[mod]\nname = 'my mod'", "2: mod.name: \"my mod\" cannot name a mod: use letters"),
        ("[mod]\nname = '../up'", "2: mod.name: \"../up\" cannot name a mod"),
        ("[mod]\nname = 'BaseOA'", "2: mod.name: \"BaseOA\" cannot name a mod: the engine"),
        ("[mod]\nname = ['a']", "2: mod.name: expected one value"),
        ("[mod]\nname = 'a'\nversion = '1/2'", "3: mod.version: \"1/2\" cannot be part of a pak's name"),
        ("[mod]\r\nname = 'a'\r\nlanguage = 'go'", "3: mod.language: expected \"rust\""),
        ("[mod]\nname = 'a'\nnmae = 'b'", "3: mod.nmae: unknown key; the keys are name,"),
        ("[mod]\ndescription = \"a\\nb\"", "2: mod.description: expected one line"),
        ("[run]\nmaps = 'a'", "2: run.maps: unknown key"),
        ("[run.cvars]\n\ng_x = [1]", "3: run.cvars.g_x: expected one value"),
        ("[run]\ncommands = [\n'a',\n2]", "4: run.commands: expected a list of strings"),
        ("[run]\nmap = oa_dm1", "2: string values must be quoted"),
        ("[permissions]\nmemroy = 1", "2: memroy: unknown key"),
    ] {
        let error = Manifest::parse(FILE, text.into()).unwrap_err().to_string();
        assert!(error.starts_with(&format!("mod.toml:{complaint}")), "{error}");
    }
}
