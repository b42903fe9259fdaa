/* SPDX-License-Identifier: MIT OR Apache-2.0 */

/* The exports of game-state: the kept variables, each after a heading that names it. */
#include <stdlib.h>
#include <string.h>

#include <harena/game.h>

#include "../sdk.h"

/* The layout of the whole. Each variable has a version of its own. */
#define SCHEMA 0x43000001u

typedef struct {
    char name[56];
    uint32_t version, size;
} heading_t;

typedef struct kept {
    heading_t heading;
    void *data;
    struct kept *next;
} kept_t;

static kept_t *kept;

DEFAULT void game_restore(int time) {}
DEFAULT void game_client_resume(int client, const state_user_command_t *command) {}

static kept_t *find(const char *name)
{
    kept_t *variable = kept;

    while (variable && strncmp(variable->heading.name, name, sizeof variable->heading.name) != 0)
        variable = variable->next;
    return variable;
}

void harena_keep(const char *name, uint32_t version, void *data, size_t size)
{
    kept_t *variable = malloc(sizeof *variable);

    if (find(name) || strlen(name) >= sizeof variable->heading.name)
        harena_fail("cannot keep %s: the name is taken, or too long", name);
    *variable = (kept_t){ .heading = { .version = version, .size = size }, .data = data, .next = kept };
    strcpy(variable->heading.name, name);
    kept = variable;
}

bool exports_game_state_save(exports_game_state_saved_state_t *saved, harena_string_t *error)
{
    ENTER();
    size_t size = 0;

    if (!kept) {
        *error = *harena_text("the game keeps no variables: name them with HARENA_KEEP in game_setup");
        return false;
    }
    for (kept_t *variable = kept; variable; variable = variable->next)
        size += sizeof(heading_t) + variable->heading.size;
    uint8_t *at = harena_scratch(size);
    *saved = (exports_game_state_saved_state_t){ .schema = SCHEMA, .data = { at, size } };
    for (kept_t *variable = kept; variable; variable = variable->next) {
        memcpy(at, &variable->heading, sizeof(heading_t));
        memcpy(at + sizeof(heading_t), variable->data, variable->heading.size);
        at += sizeof(heading_t) + variable->heading.size;
    }
    return true;
}

/* Returns what is wrong with the state, if anything is. */
static harena_string_t *unpack(const exports_game_state_saved_state_t *saved)
{
    const uint8_t *at = saved->data.ptr, *end = at + saved->data.len;
    heading_t was;
    bool has_restored = false;

    if (saved->schema != SCHEMA)
        return harena_text("the state has schema %u, and this game reads %u", saved->schema, SCHEMA);
    if (!kept)
        return harena_text("the new code keeps no variables");
    for (; at < end; at += was.size) {
        if ((size_t)(end - at) < sizeof was)
            return harena_text("the state is cut short");
        memcpy(&was, at, sizeof was);
        at += sizeof was;
        if ((size_t)(end - at) < was.size)
            return harena_text("the state is cut short");

        kept_t *variable = find(was.name);
        if (!variable) {
            harena_log("warning: the state of %.*s is dropped, as this module does not keep it",
                       (int)sizeof was.name, was.name);
            continue;
        }
        const heading_t *is = &variable->heading;
        if (is->version != was.version || is->size != was.size)
            return harena_text("%s was saved as version %u, of %u bytes, and is now version %u, of %u bytes",
                               is->name, was.version, was.size, is->version, is->size);
        memcpy(variable->data, at, was.size);
        has_restored = true;
    }
    return has_restored ? NULL : harena_text("the new code keeps none of the saved variables");
}

bool exports_game_state_restore(int32_t time, exports_game_state_saved_state_t *saved,
                                exports_game_state_occasion_t occasion, harena_string_t *error)
{
    ENTER();
    game_setup();
    harena_string_t *problem = unpack(saved);
    if (problem)
        *error = *problem;
    else
        game_restore(time);
    return !problem;
}

void exports_game_state_client_resume(state_client_id_t client, state_user_command_t *command)
{
    ENTER();
    game_client_resume(client, command);
}
