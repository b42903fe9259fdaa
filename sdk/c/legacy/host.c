/* SPDX-License-Identifier: MIT OR Apache-2.0 */

/* The C library's way to the engine, by traps, and bytecode's random numbers. */
#include <stdlib.h>
#include <string.h>

#include "../libc/host.h"
#include "traps.h"

#define WEAK __attribute__((weak))

void harena_host_print(const char *bytes, size_t length)
{
    char text[1024];

    while (length > 0) {
        size_t part = length < sizeof text ? length : sizeof text - 1;
        memcpy(text, bytes, part);
        text[part] = '\0';
        harena_syscall(TRAP_PRINT, text);
        bytes += part;
        length -= part;
    }
}

void harena_host_fail(const char *message)
{
    harena_syscall(TRAP_ERROR, message);
}

int32_t harena_host_milliseconds(void)
{
    return harena_syscall(TRAP_MILLISECONDS);
}

int64_t harena_host_unix_time(void)
{
    int calendar[9];

    return (uint32_t)harena_syscall(TRAP_REAL_TIME, calendar);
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
