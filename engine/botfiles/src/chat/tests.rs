use std::collections::BTreeSet;

use super::*;
use crate::Character;
use crate::testing::{warnings, with_files, with_installed_mod};

const SYNONYMS: &str = r#"
1 { [("do not", 0), ("don't", 1)]  2 { [("Quad Damage", 1), ("quad", 0)] } }
16 { [("my", 0), ("your", 0)] [("your", 0), ("my", 0)] }"#;

const RANDOMS: &str = r#"
colour = { "red"; "blue"; }
taunt = { "Eat ", colour, " plasma, ", 0; }
again = { again; }
wide = { many, many, many, many, many, many; } many = { "", 7, 7, 7, 7, 7, 7, 7, 7; }"#;

const TEMPLATES: &str = r#"
4 { 0, ": help "|": meet ", 1, " near ", "the "|"", 2 = (3, 1);  0, ": help ", 1 = (3, 0); }
8 { 0, " minute", "s"|"" = (9, 0); }"#;

const REPLIES: &str = r#"
["hello", "hi", !"bye"] = 1 { "Hello, ", 7; }
["hello" &name] = 2 { "That's me"; }
["hello", &female] = 3 { "Madam to you"; }
["hello", &<"Cy", "Di">] = 4 { "Not now"; }
[("I like ", 0)] = 5 { "Why do you like ", 0, "?"; }"#;

const LINES: &str = r#"
chat "other" { type "kill" { "Not mine"; } }
Chat "Ana" {
    Type "kill" { TAUNT; }
    type "count" { "one"; "two"; "three"; }
    type "echo" { 0, 1; }
    type "refuse" { "I do not and I ~do not"; }
    type "broken" { missing; }
    type "patchy" { missing; again; "fine"; }
    type "wide" { wide, wide, wide, wide, wide, wide, wide, wide, wide, wide; }
}"#;

/// A bot and all that it talks with.
struct Bot {
    language: Language,
    lines: Lines,
    recent: Recent,
    random: Random,
    now: f32,
}

impl Bot {
    fn new() -> Self {
        let files = [
            ("syn.c", SYNONYMS),
            ("rnd.c", RANDOMS),
            ("match.c", TEMPLATES),
            ("rchat.c", REPLIES),
            ("ana.c", LINES),
        ];
        with_files(&files, |loader| {
            let bot = Self::load(loader, "ana.c", "ana");
            assert_eq!(warnings(loader), [""; 0]);
            bot
        })
    }

    fn load(loader: &mut Loader, file: &str, name: &str) -> Self {
        let (language, lines) =
            (Language::load(loader, &LanguageFiles::default()), Lines::load(loader, file, name).unwrap());
        Self { language, lines, recent: Recent::default(), random: Random::new(8), now: 0.0 }
    }

    fn say(&mut self, kind: &str, given: &[&str]) -> Result<Option<String>, FormatError> {
        let variables = std::array::from_fn(|index| given.get(index).copied());
        self.now += 1.0;
        let cue =
            Cue { variables, context: 1, now: self.now, recent: &mut self.recent, random: &mut self.random };
        self.language.say(&self.lines, kind, cue)
    }

    fn said(&mut self, kind: &str, given: &[&str]) -> String {
        self.say(kind, given).unwrap().unwrap()
    }

    fn reply(&mut self, name: &str, gender: Gender, heard: &str) -> Option<String> {
        let variables = std::array::from_fn(|index| (index == 7).then_some("Bo"));
        let cue =
            Cue { variables, context: 0, now: self.now, recent: &mut self.recent, random: &mut self.random };
        self.language.reply(&Speaker { name: name.to_owned(), gender }, heard, 16, cue).unwrap()
    }
}

#[test]
fn a_line_takes_variables_and_random_strings() {
    let mut bot = Bot::new();
    let said: BTreeSet<_> = (0..20).map(|_| bot.said("KILL", &["Bo"])).collect();
    assert_eq!(Vec::from_iter(said), ["Eat blue plasma, Bo", "Eat red plasma, Bo"]);
    assert_eq!(
        (bot.lines.count("count"), bot.lines.count("absent"), bot.say("absent", &[])),
        (3, 0, Ok(None))
    );
}

#[test]
fn a_line_is_not_repeated_while_another_is_rested() {
    let mut bot = Bot::new();
    let said: Vec<_> = (0..9).map(|_| bot.said("count", &[])).collect();
    assert_eq!(BTreeSet::from_iter(&said[..3]).len(), 3);
    assert_eq!(said[..6], said[3..], "after that, the oldest comes first");
}

#[test]
fn wording_varies_by_weight_except_after_a_tilde() {
    assert_eq!(Bot::new().said("refuse", &[]), "I don't and I do not");
}

#[test]
fn what_players_type_stays_text() {
    let mut bot = Bot::new();
    assert_eq!(bot.said("echo", &["\x01rcolour\x01 \x01v1\x01", " ~$evalint(1)"]), "rcolour v1 ~$evalint(1)");

    let draft = bot.reply("Ana", Gender::Male, "I like \"; quit\n\x19// it").unwrap();
    assert_eq!(draft, "Why do you like '; quit // it?");
    let mut state = ChatState { draft: format!("{draft}\"\n"), ..ChatState::default() };
    assert_eq!(state.take_command(Audience::One(3)).unwrap(), "tell 3 \"Why do you like '; quit // it?' \"");
    assert_eq!(state.take_command(Audience::All), None);
}

#[test]
fn a_broken_line_is_passed_over_and_a_long_one_is_cut() {
    let mut bot = Bot::new();
    assert!((0..10).all(|_| bot.said("patchy", &[]) == "fine"));
    let error = bot.say("broken", &[]).unwrap_err();
    assert_eq!(error.to_string(), "botfiles/ana.c: there is no random string called missing");
    assert_eq!(bot.said("echo", &[&"a".repeat(200), &"b".repeat(9000)]), "a".repeat(200) + &"b".repeat(55));
    assert_eq!(bot.said("wide", &[]), "");
}

#[test]
fn synonyms_are_replaced_as_whole_words_of_their_context() {
    let language = Bot::new().language;
    assert_eq!(language.replace_synonyms("DON'T take the quad!", 2), "DON'T take the Quad Damage!");
    assert_eq!(language.replace_synonyms("DON'T take the quad!", 1), "do not take the Quad Damage!");
    assert_eq!(language.replace_synonyms("no, don't,don't", 1), "no, don't,do not");
    assert_eq!(language.replace_synonyms("squad quads quad damage", 3), "squad quads quad damage");
    assert_eq!(language.replace_synonyms(&"quad ".repeat(50), 2).len(), 250, "there is no room for more");
    assert_eq!(language.replace_synonyms(&"don't ".repeat(500), 1), "don't ".repeat(500));
}

#[test]
fn the_first_template_that_fits_gives_the_meaning() {
    let language = Bot::new().language;
    let meaning = |text: &str, context| {
        let found = language.find_match(text, context)?;
        Some((
            found.kind,
            found.subkind,
            (0..9).filter_map(|index| found.variable(index)).collect::<Vec<_>>().join("|"),
        ))
    };
    assert_eq!(meaning("Zo\u{eb}: MEET Bo near the lift\n", 4), Some((3, 1, "Zo\u{eb}|Bo|lift".to_owned())));
    assert_eq!(meaning("Ana: help Bo", 12), Some((3, 0, "Ana|Bo".to_owned())));
    assert_eq!(meaning("10 minutes", 8), Some((9, 0, "10".to_owned())));
    assert_eq!(
        [meaning("10 minutes", 4), meaning("10 minutes more", 8), meaning("", !0)],
        [None, None, None]
    );
}

#[test]
fn the_fitting_reply_with_the_highest_priority_answers() {
    let mut bot = Bot::new();
    for (name, gender, heard, answer) in [
        ("Al", Gender::Male, "well, HI!", Some("Hello, Bo")),
        ("Al", Gender::Male, "high five", None),
        ("Al", Gender::Male, "hi and bye", None),
        ("Al", Gender::Male, "hello al", Some("That's me")),
        ("Al", Gender::Female, "hello al", Some("Madam to you")),
        ("Di", Gender::Female, "hello", Some("Not now")),
        ("Di", Gender::Female, "nothing", None),
        ("Al", Gender::Neuter, "I like your hat and my gun", Some("Why do you like my hat and your gun?")),
    ] {
        assert_eq!(bot.reply(name, gender, heard).as_deref(), answer, "{heard}");
    }
}

#[test]
fn a_damaged_file_is_named_and_what_came_before_still_works() {
    let files = [
        ("syn.c", "1 { [(\"a\", 1), (\"b\", 1)]\n[(\"alone\", 1)] }"),
        ("match.c", "4 { 0, \"and\"|\"\", 1 = (1, 1); }"),
        ("rchat.c", "[(8)] = 1 { }"),
        ("ana.c", "chat \"ana\" { type \"kill\" {\n\"one\" \n} }"),
        ("bo.c", "chat \"ana\" { }"),
    ];
    with_files(&files, |loader| {
        assert_eq!(Language::load(loader, &LanguageFiles::default()).replace_synonyms("b", 1), "a");
        let expected = [
            "botfiles/syn.c: line 2: a group needs two synonyms or more",
            "botfiles/rnd.c: not found",
            "botfiles/match.c: line 1: two variables need a phrase between them that cannot be left out",
            "botfiles/rchat.c: line 1: variable 8 is not between 0 and 7",
        ];
        assert_eq!(warnings(loader), expected);
        let mut error = |file, name| Lines::load(loader, file, name).unwrap_err().to_string();
        assert_eq!(error("ana.c", "ana"), "botfiles/ana.c: line 3: expected , or ;, found }");
        assert_eq!(error("bo.c", "bo"), "botfiles/bo.c: it has no chat called \"bo\"");
    });
}

#[test]
fn an_inbox_keeps_the_latest_messages_in_order() {
    let mut inbox = Inbox::default();
    (1..=8200).for_each(|number| inbox.push(1, &number.to_string(), 2.0));
    assert_eq!(inbox.len(), 128);
    assert_eq!(inbox.first(), Some(&Message { handle: 8073, time: 2.0, kind: 1, text: "8073".to_owned() }));
    (8073..=8192).chain([0, -1]).for_each(|handle| inbox.remove(handle));
    assert_eq!(inbox.first().map(|message| (message.handle, &*message.text)), Some((1, "8193")));
}

#[test]
fn text_is_searched_and_tidied_by_bytes() {
    assert_eq!([true, false].map(|exact| find("\u{e9}The the", "the", exact)), [Some(5), Some(1)]);
    assert_eq!((find("", "", true), find("a", "ab", false)), (Some(0), None));
    assert_eq!(tidy("  \x19(Liz\x19)\x19:   I'm   sure!! "), "(Liz ) : I'm sure");
}

#[test]
fn every_installed_bot_can_talk_and_take_orders() {
    for game in [None, Some("missionpack")] {
        with_installed_mod(game, |loader, vfs| {
            let mut bot = Bot::load(loader, "bots/default_t.c", "default");
            let order = bot.language.find_match("\x19(Liz\x19)\x19: help Sarge near the Railgun", 4).unwrap();
            assert_eq!([0, 4, 3].map(|index| order.variable(index).unwrap()), ["Liz", "Sarge", "Railgun"]);
            assert!(bot.reply("Sarge", Gender::Male, "that was funny").is_some());

            // The default character names a chat that its file does not have.
            for file in vfs.list("botfiles/bots", "_c.c").into_iter().filter(|file| file != "default_c.c") {
                let character = Character::load(loader, &format!("bots/{file}"), 4.0).unwrap();
                bot.lines =
                    Lines::load(loader, character.text(21).unwrap(), character.text(22).unwrap()).unwrap();
                assert!(bot.said("whois", &["Xyzzy"]).contains("Xyzzy"), "{file}");
            }
            assert_eq!(warnings(loader), [""; 0]);
        });
    }
}
