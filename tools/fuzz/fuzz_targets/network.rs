//! What the server browser reads (answers of masters and servers, addresses, the file of favourites), a
//! server's lists of paks and web addresses, a client's proof and rcon requests, and the file of bans. The
//! first byte says which. Nothing is sent: the browser has no socket.

#![no_main]

// Their crates need wasmtime, but these two files do not.
#[expect(dead_code, reason = "only its parser is used")]
#[path = "../../../engine/server/src/bans.rs"]
mod bans;
#[expect(dead_code, reason = "only its parser is used")]
#[path = "../../../engine/client/src/content.rs"]
mod content;

use std::cell::RefCell;
use std::ffi::OsString;
use std::net::SocketAddr;
use std::path::{Component, Path};
use std::time::Duration;
use std::{fs, io};

use harena_browser::{Browser, Details, List, Request, Target};
use harena_common::{Common, Launch};
use harena_console::{Rights, commands_in};
use harena_formats::info::Info;
use harena_formats::text;
use harena_fuzz::{Input, seeds};
use harena_protocol::{Proof, split_host, split_rcon, web};

const CHECKS: [fn(&mut Input); 8] = [answers, address, favorites, pak_lists, ban_file, site, proof, rcon];
const MASTER: &str = "198.51.100.1:27950";
const SERVER: &str = "203.0.113.5:27960";
const BAN_FILE: &str = "serverbans.dat";

thread_local! {
    static COMMON: RefCell<Common> = RefCell::new(start());
}

libfuzzer_sys::fuzz_target!(init: seeds::plant(first_inputs), |bytes: &[u8]| {
    let mut input = Input::new(bytes);
    input.pick(&CHECKS)(&mut input);
});

fn first_inputs() -> Vec<Vec<u8>> {
    let replies: [&[u8]; 4] = [
        b"getserversResponse\\\xCB\0\x71\x05\x6D\x38\\EOT\0\0\0",
        b"getserversExtResponse/\x20\x01\x0D\xB8\0\0\0\0\0\0\0\0\0\0\0\x07\x6D\x38\\",
        b"infoResponse\n\\challenge\\$\\protocol\\71\\hostname\\^1Pit\\clients\\2",
        b"statusResponse\n\\challenge\\$\\mapname\\pit\n12 48 \"Ana\"\n",
    ];
    let rounds = replies.iter().flat_map(|reply| [&[0], &*seeds::counted(reply)].concat());
    let others: [&[u8]; 9] = [
        b"\x01[2001:db8::7]:27961",
        b"\x01Example.org.:80",
        b"\x02\x00192.0.2.7\0Label\0# Mine.\r\nversion 1\r\nexample.org  A label\r\n::1\r\n",
        b"\x02\x01version\0\0",
        b"\x03\\fs_game\\osp\\sv_paks\\1\\sv_referencedPaks\\1 -2\\sv_referencedPakNames\\baseoa/a osp/b",
        b"\x04\x01// Harena bans, format 1\n0 192.0.2.0 24\n1 [2001:db8::7]:1 128\r\n// Why.\n",
        b"\x05HTTPS://example.org:8/maps/\0baseoa/a#1.pk3\0../b.pk3?c",
        b"\x06\0\0\0\x001 0 @ 1 2 1",
        b"\x07 \"two words\" map oa_dm1\n",
    ];
    others.map(Vec::from).into_iter().chain([[0].into_iter().chain(rounds).collect()]).collect()
}

/// An engine with no data, whose folders are beside the program.
fn start() -> Common {
    let folder = std::env::current_exe().unwrap().with_extension("files");
    fs::create_dir_all(folder.join("install/baseoa")).unwrap();
    fs::create_dir_all(folder.join("home/baseoa")).unwrap();
    fs::write(folder.join("install/baseoa/default.cfg"), "").unwrap();
    let set = |(name, inner): (&str, &str)| ["+set".into(), name.into(), folder.join(inner).into()];
    let roots = [("fs_basepath", "install"), ("fs_homepath", "home")];
    let arguments: Vec<OsString> = roots.into_iter().flat_map(set).collect();
    let (output, clock) = (Box::new(io::sink()), Box::new(|| 0));
    let launch =
        Launch { arguments, dedicated: false, output, clock, started: Default::default(), built_in: None };
    let mut common = Common::start(launch).unwrap();
    Browser::declare(&mut common);
    for (name, value) in [("protocol", "71"), ("sv_master1", MASTER), ("sv_banFile", BAN_FILE)] {
        common.cvars.force(name, value, Rights::Operator).unwrap();
    }
    common
}

/// A search in which each reply answers one of the questions so far. `$` stands for its challenge.
fn answers(input: &mut Input) {
    COMMON.with_borrow_mut(|common| {
        let (mut browser, server) = (Browser::new(common, 1), Target::parse(SERVER).unwrap());
        browser.refresh(common, List::Internet);
        browser.ask_details(&server);
        let mut asked: Vec<(SocketAddr, Vec<u8>)> = Vec::new();
        for frame in 0..32 {
            let now = Duration::from_millis(50 * frame);
            for request in browser.poll(common, now) {
                let Request::Send(to, packet) = request else { panic!("no name or broadcast was asked for") };
                assert!(!to.ip().is_loopback() && !to.ip().is_multicast() && !to.ip().is_unspecified());
                asked.push((to, packet.rsplit(|&byte| byte == b' ').next().unwrap().to_vec()));
            }
            if input.is_empty() {
                break;
            }
            let (from, challenge) = input.pick(&asked);
            let pieces = Vec::from_iter(input.counted().splitn(2, |&byte| byte == b'$'));
            browser.receive(common, now, from, &[&[0xFF; 4], &*pieces.join(&*challenge)].concat());
        }
        for server in browser.listing(List::Internet).servers() {
            assert!(is_harmless(&server.info.to_string()));
        }
        if let Some(Details::Known(status)) = browser.details(&server) {
            assert!(is_harmless(&status.rules.to_string()));
            assert!(status.players.iter().all(|player| is_harmless(&player.name)));
        }
    });
}

fn address(input: &mut Input) {
    let typed = text::decode(input.rest());
    if let Some((host, port)) = split_host(&typed, 1) {
        assert!(port != 0 && host.bytes().all(|byte| byte.is_ascii_graphic()));
    }
    match Target::parse(&typed) {
        Ok(target) => {
            assert_one_word(&target.to_string());
            assert!(split_host(&target.to_string(), 1).is_some(), "the network can look it up");
            assert_eq!(Target::parse(&target.to_string()), Ok(target));
        }
        Err(error) => assert!(!error.to_string().contains(|character: char| character.is_ascii_control())),
    }
}

/// Adding a favourite, whatever it is called, keeps the others and adds no second one.
fn favorites(input: &mut Input) {
    COMMON.with_borrow_mut(|common| {
        let (adds, address, label) = (input.flag(), input.text(), input.text());
        let file = common.vfs.roots().home.join("favorites.txt");
        fs::write(&file, input.rest()).unwrap();
        let listed = |browser: &Browser| {
            Vec::from_iter(browser.listing(List::Favorites).servers().iter().map(|it| it.target.clone()))
        };
        let mut browser = Browser::new(common, 1);
        let mut expected = listed(&browser);
        if adds && browser.add(common, List::Favorites, &address, &label) == Ok(true) {
            expected.push(Target::parse(&address).unwrap());
            assert_eq!(listed(&Browser::new(common, 1)), expected);
        }
        fs::remove_file(file).unwrap();
    });
}

/// A client asks only for plain names in the folders that it has mounted.
fn pak_lists(input: &mut Input) {
    let Ok(content) = content::Content::read(&Info::parse(&text::decode(input.rest())), "baseoa") else {
        return;
    };
    let depth = |path: &str| {
        let parts = Vec::from_iter(Path::new(path).components());
        assert!(parts.iter().all(|part| matches!(part, Component::Normal(_))) && !path.contains(['\\', ':']));
        parts.len()
    };
    assert!(content.game.as_deref().is_none_or(|game| depth(game) == 1));
    for pak in COMMON.with_borrow(|common| content.missing(&common.vfs)).0 {
        assert_one_word(&pak.file());
        assert_eq!(depth(&pak.file()), 2);
        assert!(content.is_the_mods(&pak) || pak.game().eq_ignore_ascii_case("baseoa"));
    }
}

/// Saving the bans changes none.
fn ban_file(input: &mut Input) {
    COMMON.with_borrow_mut(|common| {
        let saves = input.flag();
        fs::write(common.vfs.writable_dir().join(BAN_FILE), input.rest()).unwrap();
        let mut bans = bans::Bans::new(common.cvars.find("sv_banFile", Rights::Operator).unwrap());
        bans.read(common);
        let entries = bans.list.entries.clone();
        assert!(bans.list.of(bans::Kind::Exception).all(|range| !bans.list.forbids(range.addr())));
        if saves && !entries.is_empty() {
            bans.save(common);
            bans.read(common);
            assert!(bans.list.entries == entries);
        }
    });
}

/// Only the web is asked, a pak's name cannot add to the request, and a relative redirect keeps the host.
fn site(input: &mut Input) {
    let (given, file, location) = (input.text(), input.text(), input.text());
    assert!(web::site(&given).is_none_or(|site| site.starts_with("http://") || site.starts_with("https://")));
    assert!(web::escape(&file).bytes().all(|byte| byte.is_ascii_graphic() && !b"?#@:\\".contains(&byte)));
    let next = web::resolve("https", "example.org", "/maps/a.pk3", &location);
    assert!(next.starts_with("https://example.org/") || next.ends_with(&location));
}

fn proof(input: &mut Input) {
    let (feed, words) = (input.word(), Vec::from_iter(input.text().split(' ').map(str::to_owned)));
    if let Some(proof) = Proof::parse(&words, feed) {
        assert!(!proof.modules.contains(&0) && proof.referenced.windows(2).all(|pair| pair[0] != pair[1]));
        assert_eq!(Proof::parse(&words, !feed), None, "a proof holds for one feed only");
    }
}

fn rcon(input: &mut Input) {
    let request = text::decode(input.rest());
    let (password, command) = split_rcon(&request);
    assert!(password.len() + command.len() <= request.len());
    if !password.contains('"') {
        assert_eq!(split_rcon(&format!("\"{password}\" {command}")), (password, command));
    }
}

fn is_harmless(text: &str) -> bool {
    text.chars().all(|character| matches!(character, ' '..='~') && !matches!(character, '"' | ';'))
}

fn assert_one_word(word: &str) {
    let commands = Vec::from_iter(commands_in(&format!("use {word}")).map(|args| args.words().to_vec()));
    assert_eq!(commands, [["use", word]]);
}
