//! From saving a one-line change of `instagib` to the server running it, through `harena-mod run --watch`.

use std::fs;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::Instant;

use harena_tests::home::{self, Home};

use crate::{median, report, time};

const LINE: &str = "const DAMAGE: i32 = 800;";

pub fn run() {
    let scratch = Home::default();
    let tool = || {
        let mut tool = Command::new(home::target_folder().join("harena-mod"));
        tool.current_dir(scratch.path("")).env("XDG_CACHE_HOME", scratch.path("cache"));
        tool.env("XDG_DATA_HOME", scratch.path("data"));
        // Cargo passes these on from the checkout's config, and an author has neither.
        tool.env_remove("HARENA_MOD_PROFILE").env_remove("HARENA_MOD_TARGET_DIR");
        tool
    };
    let began = Instant::now();
    assert!(tool().args(["new", "rails", "--template", "instagib"]).output().unwrap().status.success());

    let (output, printed) = io::pipe().unwrap();
    let mut run = tool();
    run.args(["run", "rails", "--watch", "--server", "--", "+echo", "Playing", "+set", "net_enabled", "0"]);
    (1..=5).for_each(|number| _ = run.args(["+set", &format!("sv_master{number}"), ""]));
    run.stdin(Stdio::piped()).stdout(printed.try_clone().unwrap()).stderr(printed);
    let mut running = run.spawn().unwrap();
    drop(run);
    let mut lines = BufReader::new(output).lines().map_while(Result::ok);
    let mut wait_for = |text: &str| {
        let is_failure = |line: &str| line.contains("error: ") || line.contains("ERROR: ");
        let line = lines.find(|line| line.contains(text) || is_failure(line)).expect("harena-mod has ended");
        assert!(!is_failure(&line), "{line}");
        line
    };
    wait_for("Playing");
    report("From `new` to the first match", began.elapsed());

    let file = scratch.path("rails/src/lib.rs");
    let source = fs::read_to_string(&file).unwrap();
    assert!(source.contains(LINE), "instagib has no line {LINE}");
    let (mut damage, mut parts) = (800, String::new());
    let round = median(|| {
        damage += 1;
        time(|| {
            fs::write(&file, source.replace(LINE, &LINE.replace("800", &damage.to_string()))).unwrap();
            parts = format!("{}; {}", wait_for("Built in"), wait_for("Reloaded the game module"));
        })
    });
    report("From saving a line to playing it", round);
    println!("The last round: {parts}");

    writeln!(running.stdin.as_mut().unwrap(), "quit").unwrap();
    assert!(running.wait().unwrap().success());
}
