/* SPDX-License-Identifier: MIT OR Apache-2.0 */

/* What a native loader does before the first call. harena-mod exports harena_enter as vmMain. */
#include "traps.h"

void __wasm_call_ctors(void);

/* A mod that imports the syscall itself has none. */
__attribute__((weak)) void dllEntry(int (*syscall)(int, ...));

int vmMain(int, int, int, int, int, int, int, int, int, int, int, int, int);

/* It has no lines, so that backtraces end at the mod's own vmMain. */
__attribute__((nodebug))
int harena_enter(int command, int a, int b, int c, int d, int e, int f, int g, int h, int i, int j, int k,
                 int l)
{
    static int started;

    if (!started) {
        /* Set first, since a constructor's syscall may enter the module again. */
        started = 1;
        if (dllEntry)
            dllEntry(harena_syscall);
        __wasm_call_ctors();
    }
    return vmMain(command, a, b, c, d, e, f, g, h, i, j, k, l);
}
