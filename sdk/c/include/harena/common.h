/* SPDX-License-Identifier: MIT OR Apache-2.0 */

/* What every module has: the syscalls of its world, and text, logging and cvars.
 *
 * Memory. Whatever the engine gives (a hook's arguments, a syscall's strings and lists) lasts until the
 * running hook returns, and is never freed by the mod. Copy what you keep. The engine keeps nothing that
 * you give it.
 *
 * Text is UTF-8, of the characters U+0000 to U+00FF. A string from the engine has a zero after it. */
#ifndef HARENA_COMMON_H
#define HARENA_COMMON_H

#if defined(HARENA_CGAME)
#include "bindings/cgame/harena.h"
#elif defined(HARENA_UI)
#include "bindings/ui/harena.h"
#else
#include "bindings/game/harena.h"
#endif

#define HARENA_PRINTF __attribute__((format(printf, 1, 2)))

/* Writes a line to the console. printf goes there too. */
HARENA_PRINTF void harena_log(const char *format, ...);

/* Stops the module. The console gets the message and a backtrace. A failed assert does the same. */
HARENA_PRINTF __attribute__((noreturn)) void harena_fail(const char *format, ...);

/* Zeroed memory that lasts until the running hook returns. */
void *harena_scratch(size_t size);

/* Text for a syscall, made as by printf, in scratch memory. A byte that is not UTF-8 counts as Latin-1. */
HARENA_PRINTF harena_string_t *harena_text(const char *format, ...);

/* A string from the engine or from harena_text, as a C string. */
static inline const char *harena_chars(const harena_string_t *string)
{
    return string->len ? (const char *)string->ptr : "";
}

/* The value of `key`, in any letter case, in an info string such as \name\Ana\model\sarge; or "". It is in
 * scratch memory. */
const char *harena_info(const char *info, const char *key);

/* A cvar's value, which is brought up to date before each hook. */
typedef struct {
    const char *text;
    int integer;
    float number;
} harena_cvar_t;

/* Registers a cvar, with flags such as CVARS_CVAR_FLAGS_ARCHIVE. The result lasts as long as the module. If
 * the engine refuses, the console says why, and the value stays `fallback`. */
const harena_cvar_t *harena_cvar(const char *name, const char *fallback, cvars_cvar_flags_t flags,
                                 const char *help);

/* Lists a command for completion and cmdlist. It arrives at the console_command hook. */
void harena_command(const char *name, const char *help);

/* Queues console text, made as by printf. If the sandbox refuses it, the console says why. */
HARENA_PRINTF bool harena_run(const char *format, ...);

#endif
