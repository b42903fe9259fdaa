//! The precompiler and the files of bots: numbers are finite, and what a bot says is one harmless argument.
//!
//! An input is a byte that picks the kind of file, a player's message, a header, and the file. Zeros part the texts.

#![no_main]

use std::collections::BTreeSet;

use harena_botfiles::chat::{
    self, Audience, ChatState, Cue, Gender, Language, LanguageFiles, Lines, MAX_MESSAGE, Recent, Speaker,
};
use harena_botfiles::{
    Character, Defines, ItemConfig, Loader, MAX_TOKEN, Random, TRAITS, WeaponConfig, Weights,
};
use harena_formats::text;
use harena_fuzz::{Input, seeds};

/// The file's name. It can include the header, as `h.h`.
const FILE: &str = "fuzz.c";

type Check = fn(&mut Loader, &str);

/// What is checked for each kind of file, and a sample of it.
const KINDS: [(Check, &str); 10] = [
    (tokens, PRECOMPILED),
    (character, r#"skill 1 { 0 "Ana" 1 0.25 2 100 } skill 4 { 1 -1.5 2 0x10 } skill 5 { 79 LEAST(3) }"#),
    (weights, WEIGHTS),
    (items, ITEMS),
    (weapons, WEAPONS),
    (lines, r#"chat "bo" { { } } chat "ana" { type "kill" { "~I do not ", 0, taunt; 9, none; } }"#),
    (|loader, heard| talk(loader, LanguageFiles { synonyms: FILE, ..stock() }, heard), SYNONYMS),
    (|loader, heard| talk(loader, LanguageFiles { randoms: FILE, ..stock() }, heard), RANDOMS),
    (|loader, heard| talk(loader, LanguageFiles { templates: FILE, ..stock() }, heard), TEMPLATES),
    (|loader, heard| talk(loader, LanguageFiles { replies: Some(FILE), ..stock() }, heard), REPLIES),
];

const HEADER: &str = "#ifndef H\n#define H 2\n#define LEAST(x) $evalfloat(x < 1 ? 1 : x / H)\n#endif\n";
const PRECOMPILED: &str = r#"#define GLUE(a, b) a##b #a \
    __LINE__ __FILE__
#if defined(H) && (H << 2 | 1) % 3 >= ~0 || !N
GLUE(fo, 0b1) "\x19\n\65" 'c' 'd' 017 0x1Fu .25L >>= /* a */ // b
#elif 1
#error no
#else
#pragma x
#endif
#eval -2 * 3
$evalint(1 - 8) LEAST(2.5)
#undef H"#;
const WEIGHTS: &str = r#"weight "a" { switch (1) { case 5: return balance(LEAST(9), 1, 20);
    case 9: { switch (2) { case -1: return 0; default: return 4.5; } } default: return 1; } } weight "b" return 7;"#;
const ITEMS: &str = r#"iteminfo "ammo" { name "Belt" model "a.md3" modelindex 3 type 1 index 9 respawntime 30
    mins {-13, -13, -13} maxs {13, 13.5} }"#;
const WEAPONS: &str = r#"projectileinfo { name "rocket" damage 100 radius 120.5 damagetype $evalint(1 | H) }
    weaponinfo { name "a" number 5 projectile "rocket" numprojectiles 1 speed 900 offset {1, 2, -3} }"#;
const SYNONYMS: &str =
    r#"1 { [("do not", 1), ("don't", 0.5)] 16 { [("my", 0), ("your", 0)] [("a b", 1), ("a", 1)] } }"#;
const RANDOMS: &str = r#"taunt = { "Eat ", colour, 0; taunt, taunt; } colour = { "red"; "~blue"; }"#;
const TEMPLATES: &str = r#"4 { 0, ": help "|": meet ", "the "|"", 1 = (3, 1); 0, " hat", "s"|"" = (9, 0); }"#;
const REPLIES: &str =
    r#"["help", !"bye", &name, male] = 2 { taunt; } [(0, "your ", 1) &<"Ana", "Bo">, it] = 2.5 { 1, 7; }"#;

libfuzzer_sys::fuzz_target!(init: seeds::plant(first_inputs), |bytes: &[u8]| {
    let mut input = Input::new(bytes);
    let (check, _) = input.pick(&KINDS);
    let (heard, header) = (input.text(), input.text());
    // The message is also tried as a global define.
    let mut defines = Defines::default();
    defines.add(&heard).ok();
    with_file(input.rest(), &header, &defines, |loader| check(loader, &heard));
});

/// Each sample, and the smallest installed files as they are.
fn first_inputs() -> Vec<Vec<u8>> {
    let seed = |kind: usize, file: &[u8]| {
        let start = format!("Bo: help Ana, I don't like your hat\0{HEADER}\0#include \"h.h\"\n");
        [&[kind as u8], start.as_bytes(), file].concat()
    };
    let samples = KINDS.iter().enumerate().map(|(kind, (_, sample))| seed(kind, sample.as_bytes()));
    let installed = [".c", ".h"].into_iter().flat_map(|extension| seeds::installed("botfiles", extension, 3));
    samples.chain(installed.map(|file| seed(0, &file))).collect()
}

fn stock() -> LanguageFiles<'static> {
    LanguageFiles::default()
}

fn with_file<T>(file: &[u8], header: &str, defines: &Defines, run: impl FnOnce(&mut Loader) -> T) -> T {
    let mut read = |path: &str| match path.trim_start_matches("botfiles/") {
        FILE => Ok(file.to_vec()),
        "h.h" => Ok(text::encode(header)),
        "syn.c" => Ok(SYNONYMS.into()),
        "rnd.c" => Ok(RANDOMS.into()),
        "match.c" => Ok(TEMPLATES.into()),
        "rchat.c" => Ok(REPLIES.into()),
        _ => Err("not found".to_owned()),
    };
    run(&mut Loader::new(&mut read, defines))
}

fn tokens(loader: &mut Loader, _: &str) {
    let mut source = loader.source(FILE).expect("the file is there");
    loop {
        match source.read() {
            Ok(Some(token)) => {
                assert!(text::len(token.text()) <= MAX_TOKEN && !token.text().contains('\0'));
                assert!(token.float().is_finite() && source.place().1 > 0);
            }
            Ok(None) => break,
            Err(error) => assert!(error.cause().starts_with("line ") && !error.to_string().contains('\n')),
        }
    }
}

fn character(loader: &mut Loader, heard: &str) {
    let Ok(character) = Character::load(loader, FILE, heard.len() as f32 / 8.0) else { return };
    assert!((0..TRAITS).filter_map(|index| character.float(index)).all(f32::is_finite));
}

fn weights(loader: &mut Loader, heard: &str) {
    let Ok(original) = Weights::load(loader, FILE) else { return };
    let amounts = text::encode(heard);
    let inventory: Vec<_> = amounts.iter().map(|&byte| i32::from(byte as i8) << (byte % 4 * 8)).collect();
    let (mut mutant, mut child, mut random) = (original.clone(), original.clone(), Random::new(1));
    mutant.mutate(1.0, &mut random);
    child.breed(&original, &mutant).expect("mutation keeps the form");
    for weights in [&original, &mutant, &child] {
        for id in weights.names().filter_map(|name| weights.find(name)) {
            assert!(weights.weigh(id, &inventory).is_finite());
            assert!(weights.weigh_undecided(id, &inventory, &mut random).is_finite());
        }
    }
    // A long file may pass a limit once its macros and its defaults are written out.
    let written = child.to_string();
    if written.len() < 10_000 {
        let again =
            with_file(&text::encode(&written), "", &Defines::default(), |loader| Weights::load(loader, FILE));
        assert!(again.expect("written weights load again").names().eq(child.names()));
    }
}

fn items(loader: &mut Loader, _: &str) {
    if let Ok(config) = ItemConfig::load(loader, FILE) {
        assert_finite(&config);
    }
}

fn weapons(loader: &mut Loader, _: &str) {
    if let Ok(config) = WeaponConfig::load(loader, FILE) {
        assert!((-1..40).all(|number| config.get(number).is_none_or(|weapon| weapon.number == number)));
        assert_finite(&config);
    }
}

/// Looks at every number outside the strings of a value as it is printed.
fn assert_finite(value: &impl std::fmt::Debug) {
    let printed = format!("{value:?}").replace("\\\\", "").replace("\\\"", "");
    let words = printed.split('"').step_by(2).flat_map(|part| part.split(|c: char| !c.is_alphanumeric()));
    let words: BTreeSet<_> = words.collect();
    assert!(!words.contains("NaN") && !words.contains("inf"), "{printed}");
}

fn lines(loader: &mut Loader, heard: &str) {
    let Ok(lines) = Lines::load(loader, FILE, "ana") else { return };
    let language = Language::load(loader, &stock());
    let (mut recent, mut random) = (Recent::default(), Random::new(1));
    for kind in lines.kinds().into_iter().take(4) {
        let said = language.say(&lines, kind, cue(heard, &mut recent, &mut random));
        assert_eq!(said == Ok(None), lines.count(kind) == 0);
        said.into_iter().flatten().for_each(assert_harmless);
    }
}

fn talk(loader: &mut Loader, files: LanguageFiles, heard: &str) {
    let language = Language::load(loader, &files);
    assert!(text::len(&language.replace_synonyms(heard, !0)) <= text::len(heard).max(MAX_MESSAGE));
    assert_eq!(chat::tidy(&chat::tidy(heard)), chat::tidy(heard));
    if let Some(found) = language.find_match(heard, !0) {
        let length = text::len(&found.text);
        assert!(length <= MAX_MESSAGE);
        assert!(found.variables.iter().flatten().all(|span| span.start <= span.end && span.end <= length));
    }
    let (mut recent, mut random) = (Recent::default(), Random::new(1));
    for gender in [Gender::Neuter, Gender::Male] {
        let speaker = Speaker { name: "Ana".to_owned(), gender };
        let said = language.reply(&speaker, heard, 16, cue(heard, &mut recent, &mut random));
        said.into_iter().flatten().for_each(assert_harmless);
    }
}

fn cue<'a>(heard: &'a str, recent: &'a mut Recent, random: &'a mut Random) -> Cue<'a> {
    let variables = std::array::from_fn(|index| (index % 7 == 0).then_some(heard));
    Cue { variables, context: !0, now: 1.0, recent, random }
}

fn assert_harmless(said: String) {
    assert!(text::len(&said) <= MAX_MESSAGE);
    assert!(!said.contains(|c: char| c == '"' || c.is_ascii_control()), "{said:?}");
    let expected = (!said.is_empty()).then(|| format!("say \"{said}\""));
    assert_eq!(ChatState { draft: said, ..ChatState::default() }.take_command(Audience::All), expected);
}
