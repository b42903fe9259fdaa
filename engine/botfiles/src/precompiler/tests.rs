use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::testing::{warnings, with_files, with_installed_mod};
use crate::{Defines, Kind, Loader, MAX_FILE_BYTES, Source, Token};

/// `text` as the file `a.c`.
fn source_of(text: &str) -> Source {
    with_files(&[("a.c", text)], |loader| loader.source("a.c")).unwrap()
}

fn tokens(source: &mut Source) -> Result<Vec<Token>, String> {
    std::iter::from_fn(|| source.read().transpose())
        .collect::<Result<_, _>>()
        .map_err(|error| error.to_string())
}

/// The tokens with spaces between them, or else the error.
fn spell(mut source: Source) -> String {
    tokens(&mut source).map_or_else(
        |error| error,
        |tokens| tokens.iter().map(Token::to_string).collect::<Vec<_>>().join(" "),
    )
}

fn run(text: &str) -> String {
    with_files(&[("a.c", text)], |loader| loader.source("a.c")).map_or_else(|error| error.to_string(), spell)
}

#[test]
fn tokens_have_the_types_and_values_that_old_modules_see() {
    let text = r#"name_1 12 0x1F 017 019 0b101 1.5 .25 0.5 10u 7L "one " "two\n" 'c' >>= ; 0xFFFFFFFF"#;
    let tokens = tokens(&mut source_of(text)).unwrap();
    let seen: Vec<_> =
        tokens.iter().map(|t| (t.text(), t.kind as i32, t.subtype(), t.integer(), t.float())).collect();
    let expected = [
        ("name_1", 4, 6, 0, 0.0),
        ("12", 3, 0x1008, 12, 12.0),
        ("0x1F", 3, 0x1100, 31, 31.0),
        ("017", 3, 0x1200, 15, 15.0),
        ("019", 3, 0x1008, 19, 19.0),
        ("0b101", 3, 0x1400, 5, 5.0),
        ("1.5", 3, 0x808, 1, 1.5),
        (".25", 3, 0x808, 0, 0.25),
        ("0.5", 3, 0xA00, 0, 0.5),
        ("10", 3, 0x5008, 10, 10.0),
        ("7", 3, 0x3008, 7, 7.0),
        ("one two\n", 1, 10, 0, 0.0),
        ("'c'", 2, 3, 0, 0.0),
        (">>=", 5, 1, 0, 0.0),
        (";", 5, 41, 0, 0.0),
        ("0xFFFFFFFF", 3, 0x1100, -1, 4_294_967_296.0),
    ];
    assert_eq!(seen, expected);
    assert_eq!(["1.", "1.5.5", "0..30"].map(|odd| source_of(odd).float()), [1.0, 1.5, -0.17].map(Ok));
}

#[test]
fn escapes_are_decoded_and_a_windows_path_survives() {
    let text = |written: &str| source_of(written).string().unwrap();
    assert_eq!(text(r#""\x19(\65\t\"\\""#), "\x19(A\t\"\\");
    assert_eq!(text(r#""ui\menus\xyz""#), r"ui\menus\xyz");
    assert_eq!(text(r#""\999 ends\0 here""#), "\u{ff} ends");
    assert_eq!(text("\"// kept /* too */\""), "// kept /* too */");
}

#[test]
fn macros_take_arguments_quote_and_paste() {
    let defined = "#define TWICE(x) x x\n#define GLUE(a, b) a##b\n#define SAY(x) #x\n#define NONE\n\
                   #define SPACED (x) x\n#define CALL() c\n#define LONG 1 \\\n 2 \\ // more\n 3\n#define four 4\n";
    for (text, expected) in [
        ("TWICE(f(1, 2))", "f ( 1 , 2 ) f ( 1 , 2 )"),
        ("TWICE(TWICE(a))", "a a a a"),
        ("GLUE(fo, ur) GLUE(v, 2) GLUE(\"a\", \"b\")", "4 v2 \"ab\""),
        ("x GLUE(, y) GLUE(z, )", "x y z"),
        ("\"say \" SAY(a + 1)", "\"say a+1\""),
        ("\"a\" NONE b SPACED CALL() TWICE;", "\"a\" b ( x ) x c TWICE ;"),
        ("LONG\n#undef LONG\nLONG", "1 2 3 LONG"),
        ("__LINE__ __FILE__", "11 \"a.c\""),
    ] {
        assert_eq!(run(&format!("{defined}{text}")), expected, "{text}");
    }
}

#[test]
fn one_branch_of_a_condition_is_kept() {
    let text = "#if N == 1\none\n#elif N < 3 && defined N\ntwo\n#elif !defined(N)\nnone\n#else\nmany\n#endif";
    let kept =
        ["#define N 1", "#define N 2", "#define N 3", ""].map(|start| run(&format!("{start}\n{text}")));
    assert_eq!(kept, ["one", "two", "many", "none"]);

    let skipped =
        "#ifdef X\nit's @ \"#endif\"\n#define A #\n#if 1/0\n#else\nno\n#endif\n#what\n#else\nA\n#endif";
    assert_eq!(run(skipped), "A");
    assert_eq!(run("#if 1\n(a)\n#endif\n#IFNDEF X\nb\n#ENDIF"), "( a ) b");
}

#[test]
fn expressions_follow_c_in_whole_numbers_or_in_floats() {
    for (text, expected) in [
        ("$evalint(2 + 3 * 4 - (1 << 2 | 1))", "9"),
        ("$evalint(1 - 8) $evalint(- -7 % 4) $evalint(~0)", "- 7 3 - 1"),
        ("$evalint(30 * 0.1) $evalfloat(30 * 0.1)", "0 3.00"),
        ("$evalfloat(1 / 0.5) $evalfloat(-1 / 8)", "2.00 - 0.12"),
        ("$evalint(0 ? 1 / 0 : 0 ? 2 : 3) $evalint(1 || 1 % 0)", "3 1"),
        ("#define LEAST(x) (x < 0 ? 1 : x)\n$evalfloat(LEAST(5 / 2 - 20))", "1.00"),
        ("#eval 6 * 7\n#evalfloat 1 / 4\nnext", "42 0.25 next"),
    ] {
        assert_eq!(run(text), expected);
    }
    assert_eq!(source_of("$evalfloat(1 / 3)").float(), Ok(1.0 / 3.0));
}

#[test]
fn an_error_gives_the_line_and_the_cause() {
    for (text, cause) in [
        ("\"open", "the closing \" is missing"),
        ("@", "stray @"),
        ("#frobnicate", "unknown directive #frobnicate"),
        ("#error too \"old\"", "#error too \"old\""),
        ("#endif", "#endif has no #if"),
        ("#define 3", "#define needs a name"),
        ("#define F(a, a)", "two parameters are called a"),
        ("#define F ## a", "in F, ## must come between two words"),
        ("#include nothing", "#include needs a file's name, in quotes or between < and >"),
        ("#include \"gone.h\"", "cannot include gone.h: not found"),
        ("#if 1 +", "expected a number, found the end of the expression"),
        ("$evalint(1 / 0)", "division by zero"),
        ("$evalint(WEIGHT)", "WEIGHT is not defined"),
        ("$evalfloat(1 & 2)", "& needs whole numbers"),
        ("ONE(1, 2)", "ONE has too many arguments: it takes 1"),
        ("ONE()", "ONE is defined as nothing"),
        ("ONE(1", "ONE has no closing )"),
    ] {
        assert_eq!(run(&format!("#define ONE(x) x\n/* two\n*/ {text}")), format!("a.c: line 3: {cause}"));
    }
}

#[test]
fn tokens_and_faults_know_their_file_and_line() {
    let files = [
        ("main.c", "a\n#include \"sub\\one.h\"\n\nc\n#include <bad.h>\nlost"),
        ("sub/one.h", "\nb"),
        ("bad.h", "\n\n`"),
    ];
    let mut source = with_files(&files, |loader| loader.bot_source("main.c")).unwrap();
    for place in [("botfiles/main.c", 1), ("botfiles/sub/one.h", 2), ("botfiles/main.c", 4)] {
        source.name().unwrap();
        assert_eq!(source.place(), place);
    }
    assert_eq!(source.expect("{").unwrap_err().to_string(), "botfiles/bad.h: line 3: stray `");
    assert!(source.read().is_err());
    assert_eq!(source.read(), Ok(None));
}

#[test]
fn slips_that_old_files_have_are_only_warnings() {
    let text = "#define A 1\n#define A 1\n#define A 2\n#define B B 3\n#include \"a.c\"\n#pragma it's\n#if 1\nA B /* lost";
    with_files(&[("a.c", text)], |loader| {
        assert_eq!(spell(loader.source("a.c").unwrap()), "2 3");
        let expected = [
            "a.c: line 3: A is defined again, differently",
            "a.c: line 4: B is left out of its own definition",
            "a.c: line 5: a.c is not included inside itself",
            "a.c: line 6: #pragma is ignored",
            "a.c: line 7: this #if has no #endif",
            "a.c: line 8: this comment has no end",
        ];
        assert_eq!(warnings(loader), expected);
    });
}

#[test]
fn global_defines_reach_every_file_and_are_bounded() {
    let mut defines = Defines::default();
    defines.add("HALF(x) $evalint(x / 2)").unwrap();
    assert_eq!(defines.add("").unwrap_err().to_string(), "a global define: #define needs a name");
    assert_eq!((0..1000).filter(|number| defines.add(&format!("N{number} {number}")).is_ok()).count(), 255);
    defines.add("N8 84").unwrap();

    let mut read = |_: &str| Ok(b"HALF(N8)\n#undef HALF".to_vec());
    let mut loader = Loader::new(&mut read, &defines);
    assert_eq!([(); 2].map(|()| spell(loader.source("a.c").unwrap())), ["42", "42"]);
}

#[test]
fn runaway_files_are_refused() {
    let doubling = |leaf: &str| {
        let levels: String =
            (1..40).map(|level| format!("#define M{level} M{0} M{0}\n", level - 1)).collect();
        format!("#define M0 {leaf}\n{levels}\"\" M39")
    };
    for (text, cause) in [
        ("#define A B\n#define B A\nA".to_owned(), "is defined in terms of itself"),
        ("#define A(x) x(x)\nA(A)".to_owned(), "is defined in terms of itself"),
        (doubling(""), "is too much work"),
        (doubling(&"a ".repeat(64)), "comes to over 262144 words"),
        (doubling("\"a\""), "over 1023 bytes long"),
        (
            format!("#define F(x) {}\nF({})", "x ".repeat(1000), "a ".repeat(1000)),
            "F comes to over 65536 words",
        ),
        ("#if 1\n".repeat(200), "#if is nested over 128 deep"),
        (format!("#if {}1", "(-".repeat(10_000)), "nested over 64 deep"),
        (format!("{}.0", "9".repeat(50)), "is out of range"),
        (" ".repeat(MAX_FILE_BYTES + 1), "over the limit of 2 MiB"),
    ] {
        assert!(run(&text).contains(cause), "{cause}: {}", run(&text));
    }

    let defines = Defines::default();
    for (include, cause) in [("#include <{}x>", "over 32 deep"), ("#include <leaf>\n", "over 256 files")] {
        let mut read = |path: &str| {
            Ok(include.replace("{}", path).repeat(if path == "leaf" { 0 } else { 300 }).into_bytes())
        };
        assert!(spell(Loader::new(&mut read, &defines).source("x").unwrap()).contains(cause));
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let text = "#define A \"caf\u{e9}\" \\\n 2 // note\nA\nb";
    let utf16 = |unit: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(unit).collect();
    let saved: [Vec<u8>; 5] = [
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        format!("\u{feff}{text}\x1a").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    for bytes in saved {
        let mut read = |_: &str| Ok(bytes.clone());
        let mut source = Loader::new(&mut read, &Defines::default()).source("a.c").unwrap();
        assert_eq!(source.string().unwrap(), "caf\u{c3}\u{a9}");
        assert_eq!(
            (source.integer(), source.name(), source.place()),
            (Ok(2), Ok("b".to_owned()), ("a.c", 4))
        );
    }
}

#[test]
fn the_mission_packs_menus_are_tokenised() {
    with_installed_mod(Some("missionpack"), |loader, vfs| {
        let menus = vfs.list("ui", ".menu");
        assert!(menus.len() > 20, "{menus:?}");
        for menu in menus {
            let tokens = tokens(&mut loader.source(&format!("ui/{menu}")).unwrap()).unwrap();
            assert!(tokens.iter().any(|token| token.is("menuDef")), "{menu}");
            assert!(
                !tokens.iter().any(|token| token.kind == Kind::Name && token.is("WINDOW_STYLE_FILLED")),
                "{menu}"
            );
        }
    });
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(8), ..ProptestConfig::default() })]

    #[test]
    fn any_text_ends_in_tokens_or_in_an_error_with_a_line(
        text in r#"(\n#define |\n#if |\n#else|\n#endif|\$evalint\(|\$evalfloat\(|defined|[AB ]|[0-9x]|[-+*/%<>?:~(),#\\'".\n]){0,60}"#
    ) {
        if let Err(error) = tokens(&mut source_of(&text)) {
            prop_assert!(error.starts_with("a.c: line ") && !error.contains('\n'), "{}", error);
        }
    }
}
