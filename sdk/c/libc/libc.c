/* SPDX-License-Identifier: MIT OR Apache-2.0 */

/* The parts of the C library that differ from wasi-libc's. They are weak, so a mod may bring its own. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "host.h"

#define WEAK __attribute__((weak))

void harena_fail(const char *format, ...)
{
    char message[1024];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    harena_host_fail(message);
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

WEAK clock_t clock(void)
{
    return (clock_t)harena_host_milliseconds() * (CLOCKS_PER_SEC / 1000);
}
