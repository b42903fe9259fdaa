//! Game text, tokens, entities, info strings, skins and file names, and what the SDK and the stock modules
//! read: numbers, arena and bot lists, and `animation.cfg`. The first byte says which.

#![no_main]

use harena_cgame::players::{AnimationSet, Costume};
use harena_formats::info::Info;
use harena_formats::skin::{self, Skin};
use harena_formats::tokens::Tokens;
use harena_formats::{entities, text};
use harena_fuzz::{Input, seeds};
use harena_shared::{Animation, catalog};

const CHECKS: [fn(&[u8]); 8] = [encodings, tokens, map_entities, info, skins, words, lists, animations];

libfuzzer_sys::fuzz_target!(init: seeds::plant(first_inputs), |bytes: &[u8]| {
    let mut input = Input::new(bytes);
    input.pick(&CHECKS)(input.rest());
});

fn first_inputs() -> Vec<Vec<u8>> {
    let made = |texts: &[&[u8]]| Vec::from_iter(texts.iter().map(|text| text.to_vec()));
    let by_check = [
        made(&[b"\xEF\xBB\xBF^1red^^7", b"\xFF\xFEa\0\xE9\0", b"\xFE\xFF\xD8\x3D\xDE\x00"]),
        made(&[b"a \"b\nc\" // d\r\n/* e */ f/g"]),
        made(&[b"{\n\"classname\" \"worldspawn\"\n}\n{ origin \"1 2 3\" }"]),
        made(&[b"\\name\\Ana\\rate\\25000\0NAME\0Bo"]),
        seeds::installed("models", ".skin", 10),
        made(&[b" -12.5e3x", b"Sarge/Blue", b"com1.txt"]),
        [seeds::installed("scripts", ".arena", 3), seeds::installed("scripts", "bots.txt", 1)].concat(),
        seeds::installed("models", "animation.cfg", 5),
    ];
    let tagged =
        |(files, check): (Vec<Vec<u8>>, u8)| files.into_iter().map(move |file| [vec![check], file].concat());
    by_check.into_iter().zip(0..).flat_map(tagged).collect()
}

/// The engine and the SDK have a copy each, which must agree.
fn encodings(bytes: &[u8]) {
    assert_eq!(text::encode(&text::decode(bytes)), bytes);
    let file = text::decode_file(bytes);
    assert_eq!(text::narrow(file.clone()), file);
    assert_eq!(harena_sdk::text::decode(bytes), file);
    assert_eq!(harena_sdk::text::strip_colors(&file), text::strip_colors(&file));
    assert_eq!(text::len(text::truncate(&file, 7)), text::len(&file).min(7));
    if let Ok(unicode) = str::from_utf8(bytes) {
        let wide = [0xFEFF].into_iter().chain(unicode.encode_utf16()).flat_map(u16::to_le_bytes);
        assert_eq!(
            text::decode_file(&Vec::from_iter(wide)),
            text::decode_file(&[b"\xEF\xBB\xBF", bytes].concat())
        );
    }
}

fn tokens(bytes: &[u8]) {
    let text = text::decode(bytes);
    let all: Vec<_> = Tokens::new(&text).collect();
    for token in &all {
        let start = token.text.as_ptr().addr() - text.as_ptr().addr();
        assert_eq!(token.line, 1 + text[..start].matches('\n').count());
        assert!(token.quoted || token.text.chars().all(|character| character > ' '));
    }
    let mut tokens = Tokens::new(&text);
    let by_line = std::iter::from_fn(|| tokens.next_on_line().or_else(|| tokens.next()));
    assert_eq!(Vec::from_iter(by_line), all);
}

fn map_entities(bytes: &[u8]) {
    let text = text::decode(bytes);
    let Ok(parsed) = entities::parse("fuzz.bsp", &text) else { return };
    assert_eq!(entities::world(&text), parsed.first().cloned().unwrap_or_default());
    // A word with a quote inside it can only have been written bare.
    let word = |word: &str| if word.contains('"') { format!("{word} ") } else { format!("\"{word}\" ") };
    let block = |entity: &entities::MapEntity| {
        let pairs: String = entity.pairs().iter().map(|(key, value)| word(key) + &word(value)).collect();
        format!("{{ {pairs}}}\n")
    };
    assert_eq!(entities::parse("again.bsp", &String::from_iter(parsed.iter().map(block))), Ok(parsed));
}

fn info(bytes: &[u8]) {
    let mut input = Input::new(bytes);
    let first = input.text();
    let (mut info, mut theirs) = (Info::parse(&first), harena_sdk::Info::parse(&first));
    assert_eq!(harena_sdk::Info::parse(&theirs.to_string()), theirs);
    loop {
        let written = info.to_string();
        assert!(!written.contains(['"', ';', '\n', '\r', '\0']));
        assert_eq!(Info::parse(&written), info);
        assert!(
            harena_sdk::Info::parse(&written).iter().eq(info.iter()),
            "a module reads what the engine does"
        );
        if input.is_empty() {
            return;
        }
        let (key, value) = (input.text(), input.text());
        if info.set(&key, &value).is_ok() {
            assert_eq!(info.get(&key).unwrap_or_default(), value);
        }
        theirs.set(&key, &value);
        assert_eq!(harena_sdk::Info::parse(&theirs.to_string()), theirs);
    }
}

fn skins(bytes: &[u8]) {
    let Ok(Skin { surfaces }) = Skin::parse("fuzz.skin", bytes) else { return };
    assert!((1..=skin::MAX_SURFACES).contains(&surfaces.len()));
    assert!(surfaces.iter().all(|surface| surface.name == surface.name.to_ascii_lowercase()));
}

fn words(bytes: &[u8]) {
    let word = text::decode(bytes);
    let (integer, float) = (harena_sdk::text::integer(&word), harena_sdk::text::float(&word));
    assert!(float.is_finite());
    assert_eq!(harena_sdk::text::integer(&integer.to_string()), integer);
    assert_eq!(harena_sdk::text::float(&float.to_string()), float);
    assert!(!Costume::parse(&word, "").to_string().contains(|character| character < ' '));
    if harena_vfs::is_plain_name(&word) {
        let parts = Vec::from_iter(std::path::Path::new(&word).components());
        assert_eq!(parts, [std::path::Component::Normal(word.as_ref())]);
    }
}

fn lists(bytes: &[u8]) {
    let text = text::decode_file(bytes);
    let (blocks, _) = catalog::parse(&text);
    assert!(blocks.iter().flat_map(|block| block.iter()).all(|(_, value)| !value.contains(['"', '\n'])));
    assert!(catalog::parse(&format!("{text}\n{{ map more }}")).0.starts_with(&blocks));
}

fn animations(bytes: &[u8]) {
    let Ok(set) = AnimationSet::parse(&text::decode_file(bytes)) else { return };
    assert!(set.head_offset.is_finite());
    for clip in (0..128).filter_map(Animation::from_field).map(|animation| set.clip(animation)) {
        assert!(clip.count > 0 && clip.looping <= clip.count && clip.rate.is_normal());
        assert!(clip.first.checked_add(clip.count).is_some());
    }
}
