//! Command lines, quoting, the command buffer and cvars: text stays text, and never gains rights.
//!
//! The first byte says which.

#![no_main]

#[expect(dead_code, reason = "only its parser is used")]
#[path = "../../../engine/common/src/command_line.rs"]
mod command_line;

use std::ffi::OsString;

use harena_common::StartError;
use harena_console::{
    Args, Command, CommandBuffer, CvarFlags, CvarSpec, Cvars, ModuleKind, Rights, commands_in, leading_float,
    leading_int, quote, quote_if_needed, saved_command,
};
use harena_fuzz::{Input, seeds};

const CHECKS: [fn(&mut Input); 4] = [quoting, scripts, cvars, arguments];
const RIGHTS: [Rights; 5] = [
    Rights::Operator,
    Rights::Module(ModuleKind::Game),
    Rights::Module(ModuleKind::Cgame),
    Rights::Module(ModuleKind::Ui),
    Rights::Remote,
];

libfuzzer_sys::fuzz_target!(init: seeds::plant(first_inputs), |bytes: &[u8]| {
    let mut input = Input::new(bytes);
    input.pick(&CHECKS)(&mut input);
});

fn first_inputs() -> Vec<Vec<u8>> {
    let made: [&[u8]; 5] = [
        b"\x03+set\0name\0Ana\0+5\0+bind\0w\0+forward; wait\0+map\0oa_dm1",
        b"\0\x01say \"a;b\" /* c */ d // e\0-1.5e3;0x1F\0",
        b"\x01exec 1;wait 2;echo\0vstr 2 // set by ui\r\nexec 0\0wait;vstr 2\0fault;exec 0;exec 0\0\0\0\x01\x02",
        b"\x01exec 1;echo\0wait;wait;vstr 1\0wait 999\0exec 2\0\0\0",
        b"\x02\0\0\0a\\b\0\x01\x01\x011e9\0\x02\x03\x04x\0\x06\0\0\0",
    ];
    made.map(Vec::from).into_iter().chain((0..30).map(|seed| seeds::noise(seed, 200))).collect()
}

/// Each argument of a program stays one word, and none is lost.
fn arguments(input: &mut Input) {
    let arguments: Vec<OsString> =
        String::from_utf8_lossy(input.rest()).split('\0').map(Into::into).collect();
    let Ok(line) = command_line::CommandLine::parse(&arguments) else { return };
    let words: usize = line.commands.iter().map(|command| command.len()).sum();
    assert!(words + 2 * line.sets().count() <= arguments.len());
    assert!(words == arguments.len() || line.sets().next().is_some());
}

fn quoting(input: &mut Input) {
    let (rights, name, value) = (input.pick(&RIGHTS), input.text(), input.text());
    let kept = |text: &str| text.replace('"', "'").replace(['\n', '\r'], " ");
    let words = ["set".to_owned(), kept(&name), kept(&value)];
    let line = format!("set {} {}", quote_if_needed(&name), quote(&value));
    assert_eq!(
        Vec::from_iter(commands_in(&line).map(|args| args.words().to_vec())),
        std::slice::from_ref(&words)
    );

    let mut buffer = CommandBuffer::new();
    buffer.append(&saved_command("set", &name, &value, rights), Rights::Operator).unwrap();
    let mut pass = buffer.begin_pass();
    let saved = buffer.next(&mut pass).unwrap();
    assert_eq!((saved.args.words(), saved.rights, buffer.next(&mut pass)), (&words[..], rights, None));

    for args in commands_in(&name) {
        assert_eq!(Args::parse(Args::from_words(args.words()).line()).words(), args.words());
    }
    let (int, float) = (leading_int(&value), leading_float(&value));
    assert_eq!((leading_int(&int.to_string()), leading_float(&float.to_string())), (int, float));
}

/// Runs four scripts that can call each other, `wait`, and `fault`. Only the first is the operator's.
fn scripts(input: &mut Input) {
    const PASSES: usize = 120;
    const COMMANDS: usize = 4000;

    let texts = [(); 4].map(|()| input.text());
    let operators: Vec<Args> = commands_in(&texts[0]).collect();
    let (mut buffer, mut commands_left) = (CommandBuffer::new(), COMMANDS);
    for _ in 0..PASSES {
        if !input.is_empty() {
            let author = input.pick(&[0, 1, 2, 3]);
            let _ = buffer.append(&texts[author], RIGHTS[author]);
        }
        let mut pass = buffer.begin_pass();
        while commands_left > 0
            && let Some(Command { args, rights }) = buffer.next(&mut pass)
        {
            commands_left -= 1;
            assert!(rights != Rights::Operator || operators.contains(&args), "{args:?} has gained rights");
            let number = leading_int(args.get(1));
            let called = number as usize % texts.len();
            let weaker = if rights == Rights::Operator { RIGHTS[called] } else { rights };
            match args.name() {
                "exec" => _ = buffer.insert_file(&texts[called], weaker),
                "vstr" => _ = buffer.insert(&texts[called], RIGHTS[called]),
                "wait" => buffer.wait(if args.len() > 1 { number } else { 1 }),
                "slow" => pass.spend(100),
                "fault" => buffer.discard(RIGHTS[called]),
                _ => {}
            }
            let (held, limit) = buffer.module_text();
            assert!(held <= limit);
        }
    }
    RIGHTS.into_iter().for_each(|rights| buffer.discard(rights));
    // Only text of the operator's that has begun outlasts whoever called it.
    let mut pass = buffer.begin_pass();
    let left = Vec::from_iter(std::iter::from_fn(|| buffer.next(&mut pass)));
    assert!(left.iter().all(|command| operators.contains(&command.args)));
    assert!(left.len() > COMMANDS || (buffer.is_empty() && buffer.module_text().0 == 0));
}

/// Everybody but the operator works on the cvars, and cannot touch those that are kept from them.
fn cvars(input: &mut Input) {
    const KEPT: [&str; 3] = ["rconPassword", "fs_homepath", "vm_timeLimit"];
    const NAMES: [&str; 8] =
        ["a", "A", "b", "rate", "sv_hostname", "RCONpassword", "fs_homepath", "vm_timelimit"];

    let mut cvars = Cvars::new();
    let rate = cvars.declare(&CvarSpec::new("rate", "5", CvarFlags::USERINFO, "").range(1.0, 9.0));
    cvars.declare(&CvarSpec::new("sv_hostname", "x", CvarFlags::SERVERINFO | CvarFlags::LATCH, ""));
    KEPT.into_iter().for_each(|name| _ = cvars.set(name, "secret", Rights::Operator).unwrap());
    while !input.is_empty() {
        let (action, name, rights) = (input.byte() % 8, input.pick(&NAMES), input.pick(&RIGHTS[1..]));
        let flags = |input: &mut Input| CvarFlags::from_bits_retain(input.short().into());
        match action {
            0 => _ = cvars.set(name, &input.text(), rights),
            1 => _ = cvars.force(name, &input.text(), rights),
            2 => _ = cvars.register(name, &input.text(), flags(input), "", rights),
            3 => _ = cvars.add_flags(name, flags(input), rights),
            4 => {
                _ = if input.flag() { cvars.unset(name, rights) } else { cvars.reset(name, rights).map(drop) }
            }
            5 => cvars.set_cheats_allowed(input.flag()),
            6 => _ = cvars.find(name, rights).map(|id| cvars.apply_latched(id)),
            _ => cvars.forget_modules(),
        }
        for name in KEPT {
            let cvar = cvars.get(name, Rights::Operator).unwrap();
            assert_eq!((cvar.text(), cvar.latched_text()), ("secret", None));
            assert!(!cvar.flags().intersects(CvarFlags::INFO));
        }
        assert!(cvars.get("rconpassword", rights).is_none() && (1.0..=9.0).contains(&cvars[rate].float()));
        for cvar in cvars.with_flags(CvarFlags::INFO) {
            assert!(
                !cvar.text().contains(['\\', '"', ';', '\n', '\r']),
                "{cvar:?} would break an info string"
            );
        }
    }
}
