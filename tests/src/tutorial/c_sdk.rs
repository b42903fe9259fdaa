//! What the C SDK gives a mod, and how its scripted matches fail.

use harena_vm::host::Phase;

use super::Workbench;
use crate::desk::Desk;
use crate::home::Home;

const PROBE: &str = r#"
#include <assert.h>
#include <harena/game.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const harena_cvar_t *size, *secret;
static int count, started;

__attribute__((constructor)) static void start(void) { started++; }

void game_setup(void)
{
    size = harena_cvar("g_size", "1.5", 0, "");
    secret = harena_cvar("rconPassword", "withheld", 0, "");
    harena_keep("count", harena_cvar("g_layout", "1", 0, "")->integer, &count, sizeof count);
}

const char *game_client_connect(int client, bool first_time, bool bot)
{
    harena_string_t userinfo;
    server_userinfo(client, &userinfo);
    return strcmp(harena_info(harena_chars(&userinfo), "NAME"), "eve") == 0 ? "not you" : NULL;
}

bool game_console_command(int argc, const char **argv)
{
    char *line = malloc(64);
    snprintf(line, 64, "%d words, %.3f, %s", argc, sqrt(size->number), secret->text);
    printf("%s: %s, call %d of start %d\n", argv[argc - 1], line, ++count, started);
    free(line);
    memset(harena_scratch(100 << 20), 1, 100 << 20);
    harena_log("%s", strcmp(harena_chars(harena_text("\xe9\xc3\xa9\xed\xa0\x80")), "ééí\u00a0\xc2\x80") ? "" : "mended");
    assert(strcmp(argv[0], "crash") != 0 && !argv[argc]);
    return true;
}
"#;

const TESTS: &str = "
test library
set rconPassword hidden
console show first
expect console first: 2 words, 1.225, withheld, call 1 of start 1
expect console mended
console g_size 9
reload
console show a second; show; show; show; show; show; show
expect console second: 3 words, 3.000, withheld, call 2 of start 1
expect console call 8 of

test refusal
join ana
join eve

test layout
console g_layout 2
reload

test claim
expect cvar g_size 2

test assertion
console crash
";

#[test]
fn a_mod_in_c_has_its_library_and_its_state_and_a_failing_test_says_why() {
    let bench = Workbench::new();
    bench.write("mod.toml", "[mod]\nname = 'probe'");
    bench.write("src/game/probe.c", PROBE);
    bench.write("tests/probe.match", TESTS);

    let said = bench.fail(&["test"]);

    let line = 1 + PROBE.lines().position(|line| line.contains("assert(")).unwrap();
    for words in [
        "test library ... ok",
        "tests/probe.match:15: join eve\nThat was refused: ",
        "not you",
        "count was saved as version 1, of 4 bytes, and is now version 2",
        "expect cvar g_size 2\nIt is \"1.5\".",
        &format!("src/game/probe.c:{line}: assertion failed"),
        "1 passed; 4 failed",
    ] {
        assert!(said.contains(words), "no {words:?} in:\n{said}");
    }
    assert!(bench.succeed(&["test", "--only", "libr"]).contains("1 passed; 0 failed"));
}

#[test]
fn a_fault_in_c_leaves_a_recording_that_replays_to_its_line() {
    let mut bench = Workbench::new();
    bench.write("mod.toml", "[mod]\nname = 'probe'\n[run]\ncommands = ['show it', 'crash']");
    bench.write("src/game/probe.c", PROBE);
    bench.enter("harena-mod run --watch --server");
    bench.see(".replay", None);
    bench.quit();
    let recording =
        std::fs::read_dir(bench.path("play/probe/replays")).unwrap().next().unwrap().unwrap().path();

    let said = bench.succeed(&["replay", recording.to_str().unwrap()]);

    assert!(
        said.contains("it: 2 words") && said.contains("assertion failed") && said.contains("probe.c:"),
        "{said}"
    );
    assert!(bench.fail(&["replay", "mod.toml"]).starts_with("error: cannot replay mod.toml: "));
}

#[test]
fn all_three_modules_of_the_bare_template_run() {
    let bench = Workbench::new();
    bench.succeed(&["new", "flight", "--template", "bare"]);
    assert!(bench.succeed(&["test", "flight"]).contains("3 passed"));
    let home = ["qagame", "cgame", "ui"].iter().fold(Home::default(), |home, module| {
        let file = format!("flight/vm/{module}.wasm");
        home.with(&file, std::fs::read(bench.path("flight/dist").join(&file)).unwrap())
    });
    let lit = |desk: &mut Desk| {
        let picture = desk.picture();
        picture.pixels().filter(|pixel| pixel.0 != [0; 3]).count() as f32 / picture.pixels().len() as f32
    };

    let mut desk = Desk::start(home, "+set fs_game flight +set sv_pure 0 +set con_notifytime 0");
    let menu = lit(&mut desk);
    desk.operate("map oa_dm1");
    desk.wait_for(Phase::Playing);
    desk.run_for(500);

    assert!(menu > 0.0 && menu < 0.1 && lit(&mut desk) > 0.5, "{menu}");
    assert!(desk.console().contains("Fly with the movement keys."), "{}", desk.console());
}

const HOARDER: &str = r#"
#include <harena/game.h>
#include <stdlib.h>

static int first, second;
static void *volatile hoard;

void game_setup(void)
{
    harena_keep(harena_cvar("g_first", "first", 0, "")->text, 1, &first, sizeof first);
    harena_keep(harena_cvar("g_second", "second", 0, "")->text, 1, &second, sizeof second);
}

bool game_console_command(int argc, const char **argv)
{
    hoard = malloc(300 << 20);
    harena_fail("a bug");
    return true;
}
"#;

const HOARDER_TESTS: &str = "
test coming back
join ana
leave ana
expect not ana connected
join ana
expect ana connected
expect ana score = 0

test dropped
join ana
console clientkick 0
expect not ana score = 1

test one renamed
console g_first other
reload
expect console the state of first is dropped

test all renamed
console g_first other; g_second another
reload

test fault
console crash
";

#[test]
fn lost_players_and_lost_state_fail_a_test_and_a_large_mods_fault_can_be_replayed() {
    let bench = Workbench::new();
    bench.write("mod.toml", "[mod]\nname = 'hoarder'\n[permissions]\nmemory = 512");
    bench.write("src/game/main.c", HOARDER);
    bench.write("tests/all.match", HOARDER_TESTS);

    let said = bench.fail(&["test"]);
    for words in [
        "test coming back ... ok",
        "expect not ana score = 1\nThe player is no longer connected",
        "test one renamed ... ok",
        "keeps none of the saved variables",
        "a bug",
        "2 passed; 3 failed",
    ] {
        assert!(said.contains(words), "no {words:?} in:\n{said}");
    }

    let recording = said.rsplit_once("harena-mod replay ").unwrap().1.lines().next().unwrap();
    assert!(bench.fail(&["replay", recording]).contains("--memory MIB"));
    assert!(bench.succeed(&["replay", recording, "--memory", "512"]).contains("faulted, as recorded"));

    bench.replace("src/game/main.c", "harena_fail(\"a bug\");", "");
    bench.succeed(&["build"]);
    let fixed = ["replay", recording, "--memory", "512", "--module", "dist/hoarder/vm/qagame.wasm"];
    assert!(bench.succeed(&fixed).contains("went on where the recorded one faulted"));
}
