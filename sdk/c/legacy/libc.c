/* SPDX-License-Identifier: MIT OR Apache-2.0 */

/* The parts of the C library that differ from wasi-libc's. They are weak, so a mod may bring its own. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "traps.h"

#define WEAK __attribute__((weak))

void harena_fail(const char *format, ...)
{
    char message[1024];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    harena_syscall(TRAP_ERROR, message);
    __builtin_trap();
}

WEAK void abort(void)
{
    harena_fail("abort() was called");
}

WEAK _Noreturn void __assert_fail(const char *claim, const char *file, int line, const char *function)
{
    harena_fail("%s:%d: assertion failed in %s: %s", file, line, function, claim);
}

/* Bytecode's sequence. Mods scale the result as if it had 15 bits, as it has there and on Windows. */
static unsigned random_state;

WEAK void srand(unsigned seed)
{
    random_state = seed;
}

WEAK int rand(void)
{
    random_state = random_state * 69069u + 1u;
    return random_state & RAND_MAX;
}

WEAK clock_t clock(void)
{
    return (clock_t)harena_syscall(TRAP_MILLISECONDS) * (CLOCKS_PER_SEC / 1000);
}
