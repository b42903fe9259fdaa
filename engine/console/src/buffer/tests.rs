use super::*;
use crate::{ModuleKind, leading_int};

const GAME: Rights = Rights::Module(ModuleKind::Game);

fn holding(text: &str) -> CommandBuffer {
    let mut buffer = CommandBuffer::new();
    buffer.append(text, Rights::Operator).unwrap();
    buffer
}

/// Runs one pass in which `wait` works and `again` inserts `body`; gives the other commands.
fn run_with(buffer: &mut CommandBuffer, body: &str) -> Vec<String> {
    let mut pass = buffer.begin_pass();
    let mut seen = Vec::new();
    while let Some(Command { args, rights }) = buffer.next(&mut pass) {
        match args.name() {
            "wait" => buffer.wait(leading_int(args.get(1))),
            "again" => seen.extend(buffer.insert(body, rights).err().map(|error| format!("{error:?}"))),
            _ => seen.push(args.words().join("|")),
        }
    }
    seen
}

fn run(buffer: &mut CommandBuffer) -> Vec<String> {
    run_with(buffer, "")
}

#[test]
fn commands_end_at_semicolons_and_lines_but_not_in_quotes_or_comments() {
    let text = "a;b \"c;d\"\r\n\n// e;f\ng // it's \"h;i\nj \"open;\nk /* l;\nm */ n /* o";
    assert_eq!(run(&mut holding(text)), ["a", "b|c;d", "g", "j|open;", "k", "n"]);
}

#[test]
fn wait_sits_out_that_many_passes() {
    let mut buffer = holding("a; wait 3; b; wait 0; c; wait -5; d");
    let passes: Vec<_> = (0..5).map(|_| run(&mut buffer).join(" ")).collect();
    assert_eq!(passes, ["a", "", "", "b c", "d"]);
}

#[test]
fn a_wait_with_nothing_behind_it_delays_the_next_text() {
    let mut buffer = holding("wait 1\n");
    run(&mut buffer);
    run(&mut buffer);
    buffer.append("a", Rights::Operator).unwrap();
    assert!(run(&mut buffer).is_empty());
    assert_eq!(run(&mut buffer), ["a"]);
}

#[test]
fn text_keeps_its_own_rights_and_never_joins_the_next() {
    let mut buffer = CommandBuffer::new();
    buffer.append("say \"/*", GAME).unwrap();
    buffer.append("last", Rights::Operator).unwrap();
    buffer.insert("first /*", GAME).unwrap();
    let mut pass = buffer.begin_pass();
    let commands = std::iter::from_fn(|| buffer.next(&mut pass));
    let seen: Vec<_> = commands.map(|command| (command.args.rest(0), command.rights)).collect();
    assert_eq!(seen, [("first".into(), GAME), ("say /*".into(), GAME), ("last".into(), Rights::Operator)]);
}

#[test]
fn a_script_that_calls_itself_is_stopped_and_the_rest_runs() {
    for body in ["again", "again; again; again"] {
        assert_eq!(run_with(&mut holding("again; quit"), body), ["Runaway", "quit"], "{body}");
    }
}

#[test]
fn a_loop_with_a_wait_goes_on_for_ever() {
    let mut buffer = holding("again");
    for _ in 0..3 * MAX_DEPTH {
        assert_eq!(run_with(&mut buffer, "tick; wait 1; again"), ["tick"]);
    }
}

#[test]
fn a_file_of_any_length_runs_over_several_passes() {
    let mut buffer = CommandBuffer::new();
    buffer.insert_file(&"a_long_name\n".repeat(100_001), Rights::Operator).unwrap();
    assert_eq!([run(&mut buffer).len(), run(&mut buffer).len()], [100_000, 1]);
    assert_eq!(buffer.held, [0; 4]);
}

#[test]
fn a_modules_wait_holds_only_its_own_text_until_that_is_discarded() {
    let mut buffer = CommandBuffer::new();
    buffer.append("a; wait 999999; never", GAME).unwrap();
    buffer.append("b", Rights::Operator).unwrap();
    assert_eq!(run(&mut buffer), ["a", "b"]);
    buffer.discard(GAME);
    buffer.append("c", GAME).unwrap();
    assert_eq!(run(&mut buffer), ["c"]);
}

#[test]
fn the_operators_wait_holds_everybody() {
    let mut buffer = holding("wait 2; a");
    buffer.append("b", GAME).unwrap();
    let passes: Vec<_> = (0..3).map(|_| run(&mut buffer).join(" ")).collect();
    assert_eq!(passes, ["", "", "a b"]);
}

#[test]
fn a_modules_text_that_the_operator_called_keeps_its_place_only_so_long() {
    for (trap, passes) in [("wait 3", 3), ("wait 999999", PATIENCE), ("wait 1; again", PATIENCE)] {
        let mut buffer = holding("call; quit");
        let mut pass = buffer.begin_pass();
        buffer.next(&mut pass).unwrap();
        buffer.insert(trap, GAME).unwrap();
        let waited = (0..2 * PATIENCE).position(|_| run_with(&mut buffer, trap) == ["quit"]);
        assert_eq!(waited, Some(passes as usize), "{trap}");
    }
}

#[test]
fn a_modules_slow_commands_give_way_to_the_operator_and_the_frame() {
    let mut buffer = CommandBuffer::new();
    buffer.append("slow; slow; slow; later", GAME).unwrap();
    buffer.append("quit", Rights::Operator).unwrap();
    let (mut pass, mut seen) = (buffer.begin_pass(), Vec::new());
    while let Some(command) = buffer.next(&mut pass) {
        pass.spend(100);
        seen.push(command.args.rest(0));
    }
    assert_eq!(seen, ["slow", "slow", "slow", "quit"]);
    assert_eq!(run(&mut buffer), ["later"]);
}

#[test]
fn what_a_module_inserts_in_each_of_its_frames_never_gets_in_the_operators_way() {
    let mut buffer = holding("quit");
    buffer.set_caller(Some(ModuleKind::Game));
    buffer.insert_file("wait 999999", GAME).unwrap();
    buffer.insert("the operators nextmap", Rights::Operator).unwrap();
    buffer.set_caller(None);
    assert_eq!(run(&mut buffer), ["the|operators|nextmap", "quit"]);
}

#[test]
fn a_fault_drops_the_operators_text_that_the_module_called_unless_it_has_begun() {
    let mut buffer = CommandBuffer::new();
    buffer.set_caller(Some(ModuleKind::Game));
    buffer.insert("map_restart", Rights::Operator).unwrap();
    buffer.insert("map; set", Rights::Operator).unwrap();
    buffer.set_caller(None);
    buffer.next(&mut buffer.begin_pass()).unwrap();
    assert_eq!(buffer.origin(), GAME);
    buffer.discard(GAME);
    assert_eq!(run(&mut buffer), ["set"]);
}

#[test]
fn a_change_of_mod_drops_all_of_a_modules_text_but_the_command_that_made_it() {
    let mut buffer = CommandBuffer::new();
    buffer.append("map; stowaway", GAME).unwrap();
    buffer.next(&mut buffer.begin_pass()).unwrap();
    buffer.insert("map", GAME).unwrap();
    buffer.set_caller(Some(ModuleKind::Game));
    buffer.insert("last_words", GAME).unwrap();
    buffer.set_caller(None);
    buffer.discard_modules();
    assert_eq!(run(&mut buffer), ["map"]);
}

#[test]
fn a_module_that_fills_the_buffer_does_not_shut_out_the_operator() {
    let mut buffer = CommandBuffer::new();
    buffer.append(&"a".repeat(MAX_TEXT - OVERHEAD), GAME).unwrap();
    assert_eq!(buffer.append("b", GAME), Err(BufferError::Full { limit: MAX_TEXT }));
    buffer.append("quit", Rights::Operator).unwrap();
    buffer.discard(GAME);
    buffer.append("c", GAME).unwrap();
    assert_eq!(run(&mut buffer), ["quit", "c"]);
}
