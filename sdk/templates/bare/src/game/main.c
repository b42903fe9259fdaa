/* The rules, which run on the server: each player flies, and walls stop them. */
#include <harena/game.h>
#include <stdio.h>
#include <string.h>

#include "shared.h"

enum { MAX_CLIENTS = 64, SOLID = 1, LONGEST_STEP = 200 };

static const geometry_bounds_t BODY = { { -8, -8, -8 }, { 8, 8, 8 } };

static const harena_cvar_t *speed;

/* All that has happened. It holds no pointers, so that it can outlive a reload. */
static struct {
    geometry_vec3_t start;
    struct player {
        bool is_playing;
        int time;
        geometry_vec3_t origin, angles;
    } players[MAX_CLIENTS];
} level;

static void publish(int client)
{
    const struct player *player = &level.players[client];
    server_player_update_t update = {
        .client = client,
        .state = {
            .client = client,
            .command_time = player->time,
            .origin = player->origin,
            .view_angles = player->angles,
        },
    };

    server_publish(&(server_list_entity_update_t){ 0 }, &(server_list_player_update_t){ &update, 1 });
}

static const char *value_of(const level_map_entity_t *entity, const char *key)
{
    for (size_t i = 0; i < entity->len; i++)
        if (strcmp(harena_chars(&entity->ptr[i].f0), key) == 0)
            return harena_chars(&entity->ptr[i].f1);
    return "";
}

void game_setup(void)
{
    speed = harena_cvar("g_speed", "400", 0, "How fast players fly");
    HARENA_KEEP(level, 1);
}

void game_init(int time, uint32_t seed, bool restart)
{
    geometry_vec3_t *start = &level.start;
    level_list_map_entity_t map;

    level_map_entities(&map);
    for (size_t i = 0; i < map.len; i++)
        if (strcmp(value_of(&map.ptr[i], "classname"), "info_player_deathmatch") == 0)
            sscanf(value_of(&map.ptr[i], "origin"), "%f %f %f", &start->x, &start->y, &start->z);
    start->z += 26;
}

void game_restore(int time)
{
    for (int client = 0; client < MAX_CLIENTS; client++)
        if (level.players[client].is_playing)
            publish(client);
}

void game_client_begin(int client, const state_user_command_t *command)
{
    level.players[client] =
        (struct player){ .is_playing = true, .time = command->server_time, .origin = level.start };
    publish(client);
    server_send_command(&(state_client_id_t){ client }, harena_text("print \"Fly with the movement keys.\""));
}

void game_client_disconnect(int client)
{
    level.players[client].is_playing = false;
}

void game_client_think(int client, const state_user_command_t *command)
{
    struct player *player = &level.players[client];
    int64_t elapsed = (int64_t)command->server_time - player->time;

    player->time = command->server_time;
    player->angles.x = (int16_t)command->angles.f0 * 360.0f / 65536;
    player->angles.y = (int16_t)command->angles.f1 * 360.0f / 65536;
    if (elapsed > 0 && elapsed <= LONGEST_STEP) {
        axes_t view = axes_of(player->angles);
        float reach = speed->integer * elapsed / (1000.0f * 127);
        float ahead = command->forward * reach, left = -command->right * reach;
        geometry_vec3_t from = player->origin, to = {
            from.x + view.forward.x * ahead + view.left.x * left,
            from.y + view.forward.y * ahead + view.left.y * left,
            from.z + view.forward.z * ahead + command->up * reach,
        };
        geometry_sweep_t sweep = { .start = from, .end = to, .bounds = BODY, .mask = SOLID };
        geometry_trace_t trace;
        level_cast(&sweep, NULL, &trace);
        player->origin = trace.end;
    }
    publish(client);
}
