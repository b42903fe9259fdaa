/* SPDX-License-Identifier: MIT OR Apache-2.0 */

/* Cvars and commands. */
#include <stdlib.h>
#include <string.h>

#include "sdk.h"

typedef struct registered {
    harena_cvar_t value;
    cvars_cvar_id_t id;
    struct registered *next;
} registered_t;

static registered_t *registered;

static void store(harena_cvar_t *cvar, const char *text)
{
    free((void *)cvar->text);
    *cvar = (harena_cvar_t){ .text = strdup(text), .integer = atoi(text), .number = atof(text) };
}

/* Both kinds of error hold their reason in the same place. */
static void warn(const char *what, const harena_string_t *reason)
{
    harena_log("^3WARNING: %s: %s", what, harena_chars(reason));
}

void harena_refresh_cvars(void)
{
    cvars_list_change_t changes = { 0 };

    if (registered)
        cvars_changes(&changes);
    for (size_t i = 0; i < changes.len; i++)
        for (registered_t *cvar = registered; cvar; cvar = cvar->next)
            if (cvar->id == changes.ptr[i].cvar)
                store(&cvar->value, harena_chars(&changes.ptr[i].value));
}

const harena_cvar_t *harena_cvar(const char *name, const char *fallback, cvars_cvar_flags_t flags,
                                 const char *help)
{
    registered_t *cvar = calloc(1, sizeof *cvar);
    harena_string_t *key = harena_text("%s", name), value;
    cvars_cvar_error_t error;

    if (cvars_register(key, harena_text("%s", fallback), flags, harena_text("%s", help), &cvar->id, &error)) {
        cvar->next = registered;
        registered = cvar;
        if (cvars_get(key, &value))
            fallback = harena_chars(&value);
    } else {
        warn(name, &error.val.denied);
    }
    store(&cvar->value, fallback);
    return &cvar->value;
}

void harena_command(const char *name, const char *help)
{
    commands_command_error_t error;

    if (!commands_register(harena_text("%s", name), harena_text("%s", help), &error))
        warn(name, &error.val.denied);
}

bool harena_run(const char *format, ...)
{
    va_list arguments;
    commands_command_error_t error;

    va_start(arguments, format);
    harena_string_t *text = harena_vtext(format, arguments);
    va_end(arguments);
    bool is_queued = commands_run(text, &error);
    if (!is_queued)
        warn(harena_chars(text), &error.val.denied);
    return is_queued;
}
