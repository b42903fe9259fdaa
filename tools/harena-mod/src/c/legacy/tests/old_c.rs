//! What old C relies on, and what it gets of the C library.

use super::*;

const SYSCALLS: &str = "
static int (*syscall)(int number, ...) = (int (*)(int, ...))-1;
int entries;
void dllEntry(int (*pointer)(int, ...)) { syscall = pointer; entries++; }
int trap_Reenter(int command) { return syscall(900, command); }
void trap_Show(int first, float second, int third) { syscall(901, first, second, third); }
";

/// A game whose entry point has the old SDK's eight parameters, and switches among `cases`.
fn game(declarations: &str, cases: &str, other_file: &str) -> Sample {
    let main = format!(
        "{declarations}\nint vmMain(int command, int a, int b, int c, int d, int e, int f, int g) {{\n\
         switch (command) {{ {cases} }}\nreturn -1; }}"
    );
    Sample::new(&[("g_main.c", &main), ("g_syscalls.c", SYSCALLS), ("g_other.c", other_file)])
}

#[test]
fn calls_with_the_wrong_signature_work_as_in_bytecode() {
    let sample = game(
        "int first(int, int, int); int sum(int); void count(void); int bits(int);
         extern void *pointers[], *early; int (*volatile taken)(int) = sum;",
        "case 0: return first(7, 8, 9);
         case 1: return sum(5);
         case 2: count(); count(); return counted();
         case 3: return twice(2.5);
         case 4: return bits(0x40400000);
         case 5: return ((int (*)(int, int, int, int))pointers[0])(1, 2, 3, 4);
         case 6: ((void (*)(void))pointers[1])(); return counted();
         case 7: return taken(6);
         case 8: return early == taken ? ((int (*)(int, int))early)(20, 22) : 0;
         case 9: ((void (*)(void))pointers[2])();",
        "int calls;
         int first(int a) { return a; }
         int sum(int a, int b) { return a + b; }
         int count(void) { return ++calls; }
         int counted(void) { return calls; }
         int twice(float x) { return x * 2; }
         int bits(float x) { return x; }
         void *pointers[] = { sum, count, 0 };",
    );
    sample.write("a_early.c", "void sum(void); void *early = sum; void unused(void) { sum(); }");
    let (built, events) = sample.build().unwrap();
    assert!(events.iter().any(|event| event.contains("first is not called as it is defined")), "{events:?}");

    let mut game = Running::new(&built[0]);
    assert_eq!((0..9).map(|command| game.call(command)).collect::<Vec<_>>(), [7, 5, 2, 5, 3, 3, 3, 6, 42]);
    assert!(game.fault(9).contains("uninitialized element"));
}

#[test]
fn a_wrong_call_that_is_never_made_leaves_the_functions_address_alone() {
    let declarations = "void five(void); void unused(void) { five(); } void *volatile address = five;";
    let sample = game(declarations, "case 0: return ((int (*)(void))address)();", "int five() { return 5; }");
    assert_eq!(sample.start().call(0), 5);
}

#[test]
fn undefined_behaviour_gives_what_it_used_to() {
    let mut game = game(
        "#include <stdlib.h>
         int shared; volatile float huge = 1e20; volatile int most = 0x7fffffff; int *volatile null;
         void scribble(char *); void trap_Show(int, float, int);",
        r#"case 0: { int x = most; return x + 1 < x; }
           case 1: return huge;
           case 2: { int *p = null, read = p[5]; return p ? 1 : read; }
           case 3: { char *text = "abc"; scribble(text); return text[0]; }
           case 4: set_shared(); return shared;
           case 5: srand(1); rand(); return rand();
           case 6: return RAND_MAX;
           case 7: trap_Show(1, 1.0, 3);"#,
        "int shared; set_shared() { shared = 9; return; } void scribble(char *text) { *text = 'x'; }",
    )
    .start();
    let second_random = 69070_i32.wrapping_mul(69069).wrapping_add(1) & 0x7fff;
    let expected = [1, i32::MIN, 0, i32::from(b'x'), 9, second_random, 0x7fff, -1];
    assert_eq!((0..8).map(|command| game.call(command)).collect::<Vec<_>>(), expected);
    assert_eq!(game.printed(), "1 3f800000 3");
}

#[test]
fn start_up_happens_once_and_re_entry_keeps_the_callers_locals() {
    let mut game = game(
        "extern int entries, constructed; void fill(int *, int);",
        "case 0: { int mine[64]; fill(mine, 3); return trap_Reenter(1) + mine[63]; }
         case 1: { int mine[64]; fill(mine, 40); return mine[0]; }
         case 2: return entries * 10 + constructed;",
        "int constructed;
         __attribute__((constructor)) static void start(void) { constructed++; trap_Reenter(1); }
         void fill(int *words, int value) { for (int i = 0; i < 64; i++) words[i] = value; }",
    )
    .start();
    assert_eq!([game.call(0), game.call(0), game.call(2)], [43, 43, 11]);
}

#[test]
fn faults_have_file_and_line_and_the_stack_overflows_into_a_trap() {
    let mut game = game(
        "int divide(int), descend(int);",
        "case 0: return divide(0) + 1; case 1: return descend(50); case 2: return descend(1000);",
        "int divide(int by) {\n\n return 100 / by; }
         int descend(int depth) {
             volatile char frame[32768];
             frame[depth] = 1;
             return depth ? descend(depth - 1) + frame[depth] : 0;
         }",
    )
    .start();
    let fault = game.fault(0);
    assert!(fault.contains("g_other.c:3") && fault.contains("g_main.c:3"), "{fault}");
    assert_eq!(game.call(1), 50);
    assert!(game.fault(2).contains("out of bounds memory access"));
}

#[test]
fn the_c_library_has_a_console_and_a_clock_but_no_files() {
    let headers =
        "#undef NDEBUG\n#include <assert.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>";
    let mut game = game(
        headers,
        r#"case 0: printf("a %.1f\n", 1.5); fprintf(stderr, "b"); printf("%2000d\n", 7); return 0;
           case 1: return !fopen("a.cfg", "w") + (remove("a.cfg") < 0) + !getenv("HOME") + (getchar() == EOF);
           case 2: { time_t now = time(0); return localtime(&now)->tm_year; }
           case 3: return clock() * 1000 / CLOCKS_PER_SEC;
           case 4: { char *volatile block = calloc(1, 1 << 20); return block[99999]; }
           case 5: exit(3);
           case 6: abort();
           case 7: assert(a == 1);"#,
        "",
    )
    .start();
    assert_eq!((0..5).map(|command| game.call(command)).collect::<Vec<_>>(), [0, 4, 71, 1500, 0]);
    assert_eq!(game.printed(), format!("a 1.5\nb{:2000}\n", 7));
    assert!(game.fault(5).contains("error trap: exit(3) was called"));
    assert!(game.fault(6).contains("error trap: abort() was called"));
    assert!(game.fault(7).contains("assertion failed in vmMain: a == 1"));
}
