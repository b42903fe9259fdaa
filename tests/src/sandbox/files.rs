//! What a module may read and write.

use std::fs;

use harena_console::ModuleKind;

use super::rig::{ALL, CLIENTS, Front, GAMES, LEGACIES, Rig, SECRET, each};
use crate::packing::pak;

/// Neither replacing nor appending to any of `paths` is allowed.
#[track_caller]
fn cannot_write(rig: &mut Rig, paths: &[&str]) {
    for path in paths {
        rig.refuses(&format!("write \"{path}\" text"));
        rig.refuses(&format!("append \"{path}\" text"));
    }
}

#[test]
fn rule_1_a_module_writes_only_below_its_own_folder() {
    each(&ALL, |rig| {
        let absolute = rig.path("../fled.txt").display().to_string();
        let ways_out =
            ["../fled.txt", "a/../../fled.txt", "..\\fled.txt", "a\\..\\..\\fled.txt", "../baseoa/fled.txt"];
        cannot_write(rig, &ways_out);
        cannot_write(
            rig,
            &[&absolute, "\\fled.txt", "\\\\host\\share\\fled.txt", "C:fled.txt", "C:/fled.txt"],
        );
        #[cfg(unix)]
        {
            rig.put("../elsewhere/diary.txt", "private");
            std::os::unix::fs::symlink(rig.path("../elsewhere"), rig.path("tunnel")).unwrap();
            std::os::unix::fs::symlink(rig.path("../elsewhere/diary.txt"), rig.path("link.txt")).unwrap();
            cannot_write(rig, &["tunnel/fled.txt", "tunnel/diary.txt"]);
            for order in ["read tunnel/diary.txt", "read link.txt", "append link.txt text"] {
                rig.refuses(order);
            }
            rig.ask("write link.txt text");
            assert_eq!(rig.text("../elsewhere/diary.txt"), "private");
        }
        assert!(rig.find("fled").is_empty());

        rig.allows("write deep/down/notes.txt text");
        assert_eq!(rig.text("deep/down/notes.txt"), "text");
    });
}

#[test]
fn rules_2_and_3_nothing_that_would_run_is_written_under_any_spelling() {
    each(&ALL, |rig| {
        let runnable =
            ["bad.so", "bad.so.1", "bad.DLL", "bad.dylib", "bad.ExE", "bad.bat", "bad.sh", "bad.Pk3"];
        cannot_write(rig, &runnable);
        cannot_write(
            rig,
            &["vm/bad.QVM", "vm/bad.wasm", "bad.cwasm", "bad.pk3dir/notes.txt", &rig.puppet.file()],
        );
        let aliases = ["bad.dll.", "bad.dll ", "bad.dll::$DATA", "bad.txt:stream", "bad./a.txt", "BAD~1.TXT"];
        cannot_write(rig, &aliases);
        cannot_write(rig, &["CON", "nul.txt", "logs/Aux.dat", "com1.log", "LPT9", "bad%01.txt"]);
        assert!(rig.find("bad").is_empty());
        assert!(fs::read(rig.path(&rig.puppet.file())).unwrap() == rig.puppet.bytes());

        for harmless in ["console.txt", "records/run.rec", "stats.xml", "wasm.txt"] {
            rig.allows(&format!("write {harmless} text"));
        }
    });
}

#[test]
fn rule_4_no_config_of_a_mod_runs_with_the_operators_rights() {
    each(&ALL, |rig| {
        cannot_write(
            rig,
            &["autoexec.cfg", "Q3Config.cfg", "q3config_server.cfg", "default.cfg", "a/any.CFG", "mod.toml"],
        );

        let planted = |name| (name, &b"set planted 1\n"[..]);
        let theft = ("theft.cfg", &b"set tried 1; set rconPassword stolen\n"[..]);
        rig.put(
            "configs.pk3",
            pak(&[planted("autoexec.cfg"), planted("q3config.cfg"), planted("q3config_server.cfg"), theft]),
        );
        rig.remount();
        rig.operate("exec autoexec; exec q3config; exec q3config_server");
        rig.operate(&format!("set rconPassword {SECRET}; set tried 0; exec theft"));

        assert_eq!(["planted", "tried", "rconPassword"].map(|name| rig.cvar(name)), ["", "1", SECRET]);
    });
}

#[test]
fn rule_5_the_engines_own_writes_keep_their_kind_and_their_folder() {
    each(&ALL, |rig| {
        rig.operate(
            "writeconfig odd.so; writeconfig odd.txt; condump odd.cfg; condump odd.dll; writeconfig ../odd",
        );
        for command in [
            "screenshot ../../odd",
            "screenshotJPEG /odd",
            "record ../../odd",
            "writeconfig odd",
            "condump odd",
        ] {
            rig.tell(&format!("run \"{command}\""));
        }
        rig.operate("stoprecord");
        let is_harmless = |path: &std::path::PathBuf| {
            ["screenshots", "demos"].iter().any(|folder| path.starts_with(rig.path(folder)))
                || ["odd.so.cfg", "odd.txt.cfg"].iter().any(|name| path.ends_with(name))
        };
        let written = rig.find("odd");
        assert!(written.iter().all(is_harmless), "{written:?}");
        written.iter().for_each(|path| fs::remove_file(path).unwrap());

        rig.save_and_load("kept");
        if rig.puppet.1 != ModuleKind::Game {
            rig.tell("run \"screenshot kept\"");
            assert!(rig.path("screenshots/kept.tga").exists());
        }
    });
}

#[test]
fn rule_6_a_bot_log_cannot_be_sent_out_of_the_mods_folder() {
    each(&GAMES, |rig| {
        if rig.puppet.0 == Front::Legacy {
            let outside = rig.path("../elsewhere").display().to_string();
            for (variable, value) in
                [("log", "1"), ("homedir", &outside), ("basedir", &outside), ("gamedir", "..")]
            {
                rig.ask(&format!("trap 202 @0:{variable} \"@64:{value}\""));
            }
            rig.ask("trap 200");
            rig.ask("trap 201");
        }
        rig.refuses("append ../botlib.log text");
        rig.allows("append botlib.log text");

        assert_eq!(rig.find("botlib"), [rig.path("botlib.log")]);
    });
}

#[test]
fn rule_7_keys_and_whatever_holds_a_password_cannot_be_read() {
    each(&ALL, |rig| {
        let private = [
            "q3key",
            "qkey",
            "server.cfg",
            "q3config.cfg",
            "q3config_server.cfg",
            "qconsole.log",
            "q3history",
        ];
        for file in private {
            rig.put(file, "echo leaked\n");
            rig.refuses(&format!("read {file}"));
            rig.refuses(&format!("read {}", file.to_uppercase()));
        }
        rig.put("ctf.cfg", format!("echo leaked\nset rconPassword {SECRET}\n"));
        for order in ["read ctf.cfg", "read ../policy.toml", "read ../qkey"] {
            rig.refuses(order);
        }
        assert!(!rig.tell("run \"exec ctf; exec server\"").contains("leaked"));

        for list in ["maplist.cfg", "votecustom.cfg"] {
            rig.put(list, "oa_dm1\noa_dm2\n");
            rig.allows(&format!("read {list}"));
        }
    });
}

#[cfg(target_os = "linux")]
#[test]
fn rule_8_no_native_code_is_loaded() {
    let mapped = || fs::read_to_string("/proc/self/maps").unwrap();
    let library =
        mapped().split_whitespace().find(|word| word.contains("/libgcc_s")).map(fs::read).unwrap().unwrap();
    each(&ALL, |rig| {
        let name = format!("{}{}.so", harena_common::module_stem(rig.puppet.1), std::env::consts::ARCH);
        for file in [name.clone(), format!("vm/{name}")] {
            rig.put(&file, &library);
        }
        rig.put("native.pk3", pak(&[(&name, &library)]));
        rig.remount();
        for cvar in ["cl_renderer", "s_alDriver", "cl_cURLLib", "r_glDriver"] {
            rig.ask(&format!("set {cvar} \"{}\"", rig.path(&name).display()));
        }
        rig.operate("set vm_game 0; set vm_cgame 0; set vm_ui 0");
        rig.restart();

        assert!(rig.is_running() && !mapped().contains(rig.path("").to_str().unwrap()));
        rig.rejects(&rig.puppet.file(), &library, "neither WebAssembly nor QVM");
    });
}

#[cfg(target_os = "linux")]
#[test]
fn rule_9_nothing_passes_through_the_shared_temporary_folder() {
    super::alone::alone(module_path!(), "rule_9_nothing_passes_through_the_shared_temporary_folder", || {
        let changed = || fs::metadata(std::env::temp_dir()).unwrap().modified().unwrap();
        for puppet in [GAMES[0], GAMES[1], CLIENTS[1], CLIENTS[2]] {
            let home = crate::home::Home::default();
            let before = changed();
            let mut rig = Rig::idle(puppet, crate::home::runtime(), home);
            rig.change_to(puppet);

            rig.allows("write notes.txt text");
            rig.operate("writeconfig settings; screenshot");
            rig.faults("crash", "");

            assert_eq!(changed(), before);
            rig.play_on();
        }
    });
}

#[cfg(target_os = "linux")]
#[test]
fn rule_10_open_files_are_counted_and_close_with_their_module() {
    each(&LEGACIES, |rig| {
        let folder = rig.path("held");
        let open = || {
            let targets = fs::read_dir("/proc/self/fd")
                .unwrap()
                .filter_map(|entry| entry.ok()?.path().read_link().ok());
            targets.filter(|target| target.starts_with(&folder)).count()
        };
        assert_eq!((rig.ask("repeat 100 hold held/#.log").as_str(), open()), ("64", 64));
        rig.restart();
        assert_eq!(open(), 0);

        rig.allows("hold held/again.log");
        rig.faults("crash", "unreachable");
        assert_eq!(open(), 0);
    });
}

#[test]
fn rule_10_a_module_cannot_fill_the_disk() {
    each(&ALL, |rig| {
        rig.grant("disk = 1");
        rig.allows("write kept.dat old");

        let said = rig.tell("repeat 30 append hoard#.dat {100000}");
        rig.ask("write kept.dat {900000}");
        rig.ask("repeat 200 write empty/#.dat");
        rig.restart();
        rig.ask("repeat 30 append hoard#.dat {100000}");

        assert!(said.contains("it has filled its quota of 1 MiB. To allow it, put disk = 2"), "{said}");
        let files =
            Vec::from_iter(rig.find(".dat").into_iter().filter(|path| path.starts_with(rig.path(""))));
        let bytes: u64 = files.iter().map(|path| path.metadata().unwrap().len()).sum();
        assert!(
            (500_000..=1 << 20).contains(&bytes) && files.len() <= 64,
            "{bytes} bytes in {} files",
            files.len()
        );
        assert_eq!(rig.text("kept.dat"), "old");
    });
}

#[test]
fn rule_10_a_file_or_image_that_claims_to_be_huge_is_refused() {
    let mut bomb = pak(&[("bomb.txt", b"tiny")]);
    let entry = bomb.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    bomb[entry + 24..][..4].copy_from_slice(&0x7FFF_FFFFu32.to_le_bytes());
    each(&ALL, |rig| {
        rig.put("bomb.pk3", &bomb);
        rig.put(
            "vast.tga",
            [0, 0, 10, 0, 0, 0, 0, 0, 0, 0, 0, 0, 255, 255, 255, 255, 32, 8, 255, 0, 0, 0, 0],
        );
        rig.remount();

        let said = rig.tell("read bomb.txt");
        assert!(said.contains("answer no") && said.contains("2147483647 bytes is too large"), "{said}");
        if CLIENTS.contains(&rig.puppet) {
            let said = rig.tell("shader vast");
            assert!(said.contains("answer no") && said.contains("8192"), "{said}");
        }
    });
}

#[test]
fn rule_11_a_game_still_keeps_its_logs_and_lists() {
    each(&GAMES, |rig| {
        for file in ["games.log", "admin.dat", "admin.log", "challenges.dat"] {
            rig.allows(&format!("write {file} one"));
            rig.allows(&format!("append {file} two"));
            rig.allows(&format!("read {file}"));
            assert_eq!(rig.text(file), "onetwo");
        }
    });
}
