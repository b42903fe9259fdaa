/* The hooks that the engine calls. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "game.h"

/* How far from the level's time a client's may be, so that nobody gains speed by a fast clock. */
enum { EARLIEST_INPUT = -1000, LATEST_INPUT = 200 };

/* Far below the lowest spawn point, there is no way back. */
enum { ABYSS = 1500 };

level_t level;

void set_configstring(int index, harena_string_t *value)
{
    server_text_error_t error;

    if (!server_set_configstring(index, value, &error))
        harena_log("configstring %d: %s", index, harena_chars(&error.val.refused));
}

static const char *value_of(const level_map_entity_t *entity, const char *key)
{
    for (size_t i = 0; i < entity->len; i++)
        if (strcasecmp(harena_chars(&entity->ptr[i].f0), key) == 0)
            return harena_chars(&entity->ptr[i].f1);
    return "";
}

static void find_spots(void)
{
    level_list_map_entity_t map;

    level_map_entities(&map);
    for (const level_map_entity_t *entity = map.ptr; entity < map.ptr + map.len; entity++) {
        bool is_spot = strcasecmp(value_of(entity, "classname"), "info_player_deathmatch") == 0;
        if (is_spot && level.spot_count < MAX_SPOTS) {
            struct spot *spot = &level.spots[level.spot_count++];
            sscanf(value_of(entity, "origin"), "%f %f %f", &spot->origin.x, &spot->origin.y, &spot->origin.z);
            spot->yaw = atof(value_of(entity, "angle"));
        }
    }
    if (level.spot_count == 0)
        harena_fail("the map has no info_player_deathmatch");
}

static bool is_lost(const player_t *player)
{
    vec3 origin = player->state.origin;

    if (level_contents_at(&origin, NULL) & (CONTENTS_LAVA | CONTENTS_SLIME))
        return true;
    for (int i = 0; i < level.spot_count; i++)
        if (origin.z > level.spots[i].origin.z - ABYSS)
            return false;
    return true;
}

static void take_input(player_t *player, const state_user_command_t *command)
{
    player->input = *command;
    if (command->server_time < level.time + EARLIEST_INPUT)
        player->input.server_time = level.time + EARLIEST_INPUT;
    if (command->server_time > level.time + LATEST_INPUT)
        player->input.server_time = level.time + LATEST_INPUT;
}

void game_setup(void)
{
    hill_setup();
    HARENA_KEEP(level, 1);
}

void game_init(int time, uint32_t seed, bool restart)
{
    level.time = time;
    srand(seed);
    find_spots();
    set_configstring(CS_VERSION, harena_text(GAME_VERSION));
    set_configstring(CS_START_TIME, harena_text("%d", time));
    hill_move_to(0);
    scores_publish();
}

void game_restore(int time)
{
    srand(time);
    hill_publish();
    scores_publish();
}

void game_run_frame(int time)
{
    level.time = time;
    hill_run_frame();
}

const char *game_client_connect(int client, bool first_time, bool bot)
{
    if (bot)
        return "This game has no bots.";
    level.players[client] = (player_t){ 0 };
    player_describe(client);
    return NULL;
}

void game_client_userinfo_changed(int client)
{
    player_describe(client);
}

void game_client_begin(int client, const state_user_command_t *command)
{
    player_t *player = &level.players[client];

    take_input(player, command);
    player->is_playing = true;
    player->entered_at = level.time;
    player_spawn(client);
    scores_publish();
    server_send_command(&(state_client_id_t){ client }, harena_text("cp \"Stand by the flag to score\""));
}

void game_client_resume(int client, const state_user_command_t *command)
{
    player_t *player = &level.players[client];

    take_input(player, command);
    player->state.command_time = player->input.server_time;
    player_face(player, player->state.view_angles.y);
    player_publish(client);
}

void game_client_disconnect(int client)
{
    level.players[client].is_playing = false;
    level_link(&(level_list_body_update_t){ &(level_body_update_t){ .entity = client }, 1 });
    set_configstring(CS_PLAYERS + client, harena_text("%s", ""));
    scores_publish();
}

void game_client_think(int client, const state_user_command_t *command)
{
    player_t *player = &level.players[client];

    if (!player->is_playing)
        return;
    take_input(player, command);
    movement_run(&player->state, &player->input);
    if (command->buttons & BUTTON_ATTACK)
        player_shove(client);
    if (is_lost(player))
        player_spawn(client);
    player_publish(client);
}

void game_client_command(int client, int argc, const char **argv)
{
    if (!level.players[client].is_playing)
        return;
    if (strcasecmp(argv[0], "score") == 0)
        scores_send(client);
    else if (strcasecmp(argv[0], "kill") == 0)
        player_spawn(client);
}
