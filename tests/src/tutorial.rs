//! The tutorial, followed as written, and what else an author does with `harena-mod`.

mod c_sdk;
mod workbench;

use std::fs;
use std::path::Path;
use std::process::Command;

pub use workbench::Workbench;

use crate::home;

/// A fenced block of the tutorial. The word after the fence says what a reader does with it.
struct Block<'a> {
    kind: &'a str,
    /// The file that it is the whole of, if the fence names one.
    file: Option<&'a str>,
    text: &'a str,
}

/// Does all that the tutorial's chapter `heading` says, in order.
fn follow(heading: &str, bench: &mut Workbench) {
    let tutorial = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/tutorial.md"));
    let tutorial = tutorial.unwrap().replace("\r\n", "\n");
    let chapter = tutorial.split("\n## ").find(|chapter| chapter.starts_with(heading)).expect(heading);
    let mut typed = None;
    for Block { kind, file, text } in chapter.split("```").skip(1).step_by(2).map(block) {
        match (kind, file) {
            (_, Some(file)) => bench.write(file, text),
            ("sh", _) => text.lines().for_each(|line| bench.enter(line)),
            ("diff", _) => patch(bench, text),
            ("cfg", _) if text.trim() == "quit" => bench.quit(),
            ("cfg", _) => typed = Some(text),
            ("text", _) => bench.see(text.trim(), typed.take()),
            _ => panic!("a reader would not know what to do with a block of {kind:?}"),
        }
    }
}

fn block(fenced: &str) -> Block<'_> {
    let (fence, text) = fenced.split_once('\n').unwrap();
    let mut words = fence.split_whitespace();
    Block { kind: words.next().unwrap_or_default(), file: words.next(), text }
}

fn patch(bench: &Workbench, diff: &str) {
    let (heading, lines) = diff.split_once('\n').unwrap();
    let without =
        |mark| lines.lines().filter(|line| !line.starts_with(mark)).map(|line| &line[1..]).collect();
    let [old, new]: [Vec<&str>; 2] = ['+', '-'].map(without);
    bench.replace(heading.trim_start_matches("--- "), &old.join("\n"), &new.join("\n"));
}

/// One story, since its mods share a target folder, and so one build of the SDK.
#[test]
fn the_tutorial_works_in_rust_and_so_do_a_clone_and_every_other_template() {
    let mut bench = Workbench::new();
    // Or `pack` would take minutes to build the SDK again. The next story has the optimised build.
    bench.profile = Some("dev");
    follow("In Rust", &mut bench);
    assert!(bench.path("dist/vampire/vm/qagame.wasm").is_file());

    let (lock, harenas) = (bench.read("Cargo.lock"), include_str!("../../Cargo.lock").replace("\r\n", "\n"));
    let fetched: Vec<&str> = lock.split("[[package]]").filter(|it| it.contains("checksum = ")).collect();
    assert!(fetched.len() > 10, "{lock}");
    for package in fetched {
        let checksum = package.lines().find(|line| line.starts_with("checksum")).unwrap();
        assert!(harenas.contains(checksum), "Harena is not built with this:{package}");
    }

    // What git would bring to another machine, into a folder with an awkward name.
    for file in ["Cargo.toml", "Cargo.lock", "mod.toml", "src/lib.rs", "src/bin/game.rs"] {
        bench.write(&format!("../Ana's clone #2/{file}"), &bench.read(file));
    }
    bench.succeed(&["build", "../Ana's clone #2"]);
    assert!(bench.path("../Ana's clone #2/dist/vampire/vm/qagame.wasm").is_file());
    assert_eq!(bench.read("../Ana's clone #2/Cargo.lock"), lock);

    bench.enter("cd ..");
    let templates = harena_mod::Template::all().unwrap();
    for template in templates.iter().filter(|it| it.language == harena_mod::Language::Rust).skip(1) {
        let name = format!("my-{}", template.name);
        bench.succeed(&["new", &name, "--template", &template.name]);
        let said = bench.succeed(&["build", &name]);
        assert!(!said.contains("warning"), "{said}");
        assert!(bench.path(&format!("{name}/dist/{name}/vm/qagame.wasm")).is_file());
    }
    assert_eq!(bench.succeed(&["check", "my-full"]).matches("loads:   yes").count(), 3);
}

#[test]
fn a_pak_from_rust_is_the_same_from_any_folder() {
    let mut bench = Workbench::new();
    // As under `cargo run` in the checkout. This mod has no such profile, and gets its own.
    bench.profile = Some("module");
    let package = "[package]\nname = 'tiny-ui'\nedition = '2024'\n[workspace]\n[profile.release]\ndebug = 1";
    let source = "#![no_main] #[unsafe(no_mangle)] fn pick(at: usize) -> u8 { [3, 5][at] }";

    let [first, second] = ["here", "far/a way"].map(|folder| {
        bench.write(&format!("{folder}/mod.toml"), "[mod]\nname = 'tiny'");
        bench.write(&format!("{folder}/Cargo.toml"), package);
        bench.write(&format!("{folder}/src/main.rs"), source);
        assert!(bench.succeed(&["pack", folder]).contains("Compiling tiny-ui"));
        fs::read(bench.path(&format!("{folder}/dist/tiny.pk3"))).unwrap()
    });

    assert!(first == second);
    let module = fs::read(bench.path("here/dist/tiny/vm/ui.wasm")).unwrap();
    let text = String::from_utf8_lossy(&module);
    assert!(text.contains("src/main.rs") && !text.contains("my mods"));
}

#[test]
fn the_tutorial_works_in_c_and_the_pak_is_the_same_from_any_folder() {
    let mut bench = Workbench::new();
    follow("In C", &mut bench);
    let pak = fs::read(bench.path("dist/summit-0.1.0.pk3")).unwrap();

    bench.enter("cd ..");
    fs::rename(bench.path("summit"), bench.path("some other place")).unwrap();
    for made in [".harena", "dist"] {
        fs::remove_dir_all(bench.path("some other place").join(made)).unwrap();
    }
    bench.succeed(&["pack", "some other place", "-o", "again.pk3"]);

    assert!(fs::read(bench.path("again.pk3")).unwrap() == pak);
}

#[test]
fn a_change_that_does_not_compile_is_shown_and_leaves_the_old_code_running() {
    let mut bench = Workbench::new();
    bench.enter("harena-mod new watched --template hill");
    bench.enter("cd watched/src/game");
    bench.enter("harena-mod run --watch --server -- +set g_hillSeconds 0.2");
    bench.see("The hill has moved", None);

    bench.replace("hill.c", "has moved\"));", "has wandered\"))");
    bench.see("error: expected ';'", None);
    bench.see("The old code goes on running.", None);
    bench.see("The hill has moved", None);
    bench.replace("hill.c", "has wandered\"))", "has wandered\"));");
    bench.see("The hill has wandered", None);
    bench.quit();
}

#[test]
fn a_missing_tool_is_named_with_the_command_that_installs_it() {
    let bench = Workbench::new();
    bench.succeed(&["new", "rusty"]);
    bench.succeed(&["new", "plain", "--lang", "C"]);
    let alone = bench.path("harena-mod");
    // Another process copies it, since a file that this one had open for writing could not be run.
    assert!(
        Command::new("cp")
            .arg(home::target_folder().join("harena-mod"))
            .arg(&alone)
            .status()
            .unwrap()
            .success()
    );

    for (line, advice) in [
        ("build rusty", "https://sh.rustup.rs"),
        ("build plain", "apt-get install clang-19"),
        ("run plain --server", "cargo install --locked --path engine/programs"),
        ("build", "there is no mod.toml in or above"),
    ] {
        let mut command = Command::new(&alone);
        command.args(line.split(' ')).current_dir(bench.path("")).env_clear().env("PATH", bench.path("none"));
        let output = command.output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(1) && said.contains(advice), "{said}");
    }
}
