//! Whole builds: three modules, rebuilding, and failing.

use super::*;

const ENTRY: &str = "int vmMain(int command) { return VALUE; }";

#[test]
fn a_tree_from_windows_becomes_a_mod_folder_and_is_left_alone() {
    let main = format!("\u{feff}#include \"..\\GAME\\Q_Shared.H\"\r\n{ENTRY}\r\n");
    let shared = "#include <stdio.h>\n#define VALUE (puts(OS_STRING), role())\nint role(void);";
    let role =
        "int role(void) {\n#if QAGAME\nreturn 1;\n#elif CGAME\nreturn 2;\n#elif UI\nreturn 3;\n#endif\n}";
    let sample = Sample::new(&[
        ("Code/Game/G_MAIN.C", &main),
        ("Code/Game/q_shared.h", shared),
        ("Code/Game/q_shared.c", role),
        ("Code/Game/bg_lib.c", "#error bytecode only"),
        ("Code/CGame/cg_main.c", &main),
        ("Code/Q3_UI/ui_main.c", &main),
    ]);
    let before = Tree::read(&sample.source(), &[]).unwrap().files;

    let (built, _) = sample.build().unwrap();
    assert_eq!(built.len(), 3);
    for (module, (name, role)) in built.iter().zip([("qagame", 1), ("cgame", 2), ("ui", 3)]) {
        assert_eq!(module.file, sample.out().join(format!("vm/{name}.wasm")));
        let mut module = Running::new(module);
        assert_eq!((module.call(0), &*module.printed()), (role, "harena\n"));
    }
    assert_eq!(Tree::read(&sample.source(), &[]).unwrap().files, before);
    assert_eq!(sample.build().unwrap().1, [""; 0]);
}

#[test]
fn only_what_changed_is_compiled_again() {
    let main = format!("#include \"my value.h\"\n{ENTRY}");
    let sample = Sample::new(&[("g_main.c", &main), ("my value.h", "#define VALUE 1"), ("g_other.c", "")]);
    assert_eq!(sample.start().call(0), 1);
    assert_eq!(sample.build().unwrap().1, [""; 0]);

    sample.write("my value.h", "#define VALUE EXTRA");
    assert!(sample.build_error().contains("g_main.c:2:"));
    sample.write("my value.h", "#define VALUE 2");
    assert_eq!(sample.build().unwrap().1, ["g_main.c"]);

    sample.write("my value.h", "#define VALUE EXTRA");
    sample.write("mod.toml", "[build]\ndefines = ['EXTRA=3']");
    assert_eq!(sample.build().unwrap().1, ["g_main.c", "g_other.c"]);
    assert_eq!(sample.start().call(0), 3);
}

#[test]
fn a_file_missing_from_an_old_list_is_linked_only_if_it_is_needed() {
    let sample = Sample::new(&[
        ("game.q3asm", "-o qagame\ng_main\n"),
        ("g_main.c", "int hook(void); int vmMain(void) { return hook(); }"),
        ("g_hook.c", "int hook(void) { return 8; }"),
        ("g_main_old.c", "int vmMain(void) { return 0; }"),
        ("g_scrap.c", "not C"),
    ]);
    let (built, _) = sample.build().unwrap();
    assert_eq!(built[0].sources, ["g_main.c", "g_hook.c"]);
    assert_eq!(Running::new(&built[0]).call(0), 8);

    sample.write("g_hook.c", "int hook(void) { return 8 }");
    let error = sample.build_error();
    assert!(error.contains("undefined symbol: hook") && error.contains("g_hook.c:1:"), "{error}");
}

#[test]
fn a_module_that_could_not_run_is_not_written() {
    let import = r#"__attribute__((import_module("os"), import_name("run"))) int run(void);
                    int vmMain(void) { return run(); }"#;
    let sample = Sample::new(&[("g_other.c", "int twin(void) { return 1; }")]);
    for (main, complaint) in [
        (import, "it imports os.run"),
        ("int x = 1;", "undefined symbol: vmMain"),
        ("int twin(void) { return 2; } int vmMain(void) { return 0; }", "duplicate symbol: twin"),
    ] {
        sample.write("g_main.c", main);
        let error = sample.build_error();
        assert!(error.starts_with("cannot build the game module") && error.contains(complaint), "{error}");
        assert!(!sample.out().join("vm").exists());
    }
}
