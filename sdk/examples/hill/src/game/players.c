/* Players: how they look to others, where they appear, and how they shove. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "game.h"

enum { SHOVE_REACH = 64, SHOVE_SPEED = 450, SHOVE_LIFT = 250, SHOVE_INTERVAL = 800 };

bool player_is_near(const player_t *player, int spot, float distance)
{
    return player->is_playing && length(subtract(player->state.origin, level.spots[spot].origin)) < distance;
}

static bool is_free(int spot, int client)
{
    for (int other = 0; other < MAX_CLIENTS; other++)
        if (other != client && player_is_near(&level.players[other], spot, 64))
            return false;
    return true;
}

/* A free spot off the hill, if there is one. */
static const struct spot *choose_spot(int client)
{
    int first = rand() % level.spot_count;

    for (int i = 0; i < level.spot_count; i++) {
        int spot = (first + i) % level.spot_count;
        if (spot != level.hill.spot && is_free(spot, client))
            return &level.spots[spot];
    }
    return &level.spots[level.hill.spot];
}

void player_describe(int client)
{
    player_t *player = &level.players[client];
    harena_string_t userinfo;

    server_userinfo(client, &userinfo);
    const char *info = harena_chars(&userinfo);
    snprintf(player->name, sizeof player->name, "%s", harena_info(info, "name"));
    set_configstring(CS_PLAYERS + client,
                     harena_text("n\\%s\\t\\0\\model\\%.63s\\hmodel\\%.63s\\hc\\100", player->name,
                                 harena_info(info, "model"), harena_info(info, "headmodel")));
}

/* The client owns its angles, so the game turns a player by an offset to them. */
void player_face(player_t *player, float yaw)
{
    const state_short_angles_t *own = &player->input.angles;
    int turned = fmodf(yaw, 360) * 65536 / 360;

    player->state.delta_angles = (state_short_angles_t){ -own->f0 & 0xffff, (turned - own->f1) & 0xffff, 0 };
    player->state.view_angles = (vec3){ .y = yaw };
}

void player_spawn(int client)
{
    player_t *player = &level.players[client];
    const struct spot *spot = choose_spot(client);

    player->spawns++;
    player->state = (state_player_state_t){
        .client = client,
        .command_time = player->input.server_time,
        .origin = raised(spot->origin, 9),
        .gravity = 800,
        .speed = 320,
        .view_height = 26,
        .ground_entity = NO_ENTITY,
        .weapon = WEAPON_GAUNTLET,
        .torso_anim = TORSO_STAND,
        .legs_anim = LEGS_IDLE,
        .event_sequence = player->state.event_sequence,
        /* A change of this bit tells clients not to blend the move. */
        .flags = ~player->state.flags & FLAG_TELEPORTED,
    };
    player_face(player, spot->yaw);
    player_publish(client);
}

void player_shove(int client)
{
    player_t *player = &level.players[client];
    vec3 ahead = heading(player->state.view_angles.y), from = player->state.origin;
    geometry_sweep_t reach = {
        .start = from,
        .end = add(from, scale(ahead, SHOVE_REACH)),
        .bounds = { { -8, -8, -8 }, { 8, 8, 8 } },
        .mask = CONTENTS_SOLID | CONTENTS_BODY,
    };
    geometry_trace_t trace;

    if (level.time < player->shoves_at)
        return;
    level_cast(&reach, &(geometry_entity_id_t){ client }, &trace);
    if (trace.entity.is_some && trace.entity.val < MAX_CLIENTS) {
        level.players[trace.entity.val].state.velocity = raised(scale(ahead, SHOVE_SPEED), SHOVE_LIFT);
        player->shoves_at = level.time + SHOVE_INTERVAL;
    }
}

/* Tells the engine what the player's own client gets, what the others see, and what they bump into. */
void player_publish(int client)
{
    const player_t *player = &level.players[client];
    const state_player_state_t *state = &player->state;

    int32_t stats[SLOTS] = {
        [STAT_HEALTH] = 100,
        [STAT_MAX_HEALTH] = 100,
        [STAT_WEAPONS] = 1 << WEAPON_GAUNTLET,
    };
    int32_t ammo[SLOTS] = { [WEAPON_GAUNTLET] = -1 };
    int32_t persistant[SLOTS] = {
        [PERSISTANT_SCORE] = player->score,
        [PERSISTANT_RANK] = scores_rank(client),
        [PERSISTANT_SPAWN_COUNT] = player->spawns,
    };
    server_player_update_t own = { client, *state };
    own.state.stats = (harena_list_s32_t){ stats, SLOTS };
    own.state.ammo = (harena_list_s32_t){ ammo, SLOTS };
    own.state.persistant = (harena_list_s32_t){ persistant, SLOTS };

    int latest = state->event_sequence - 1;
    server_entity_update_t seen = {
        .audience = { SERVER_AUDIENCE_NEARBY },
        .state = {
            .number = client,
            .client = client,
            .kind = ENTITY_PLAYER,
            .flags = state->flags | (player->input.buttons & BUTTON_ATTACK ? FLAG_FIRING : 0),
            .position = { .kind = TRAJECTORY_INTERPOLATE, .base = state->origin, .delta = state->velocity },
            .rotation = { .kind = TRAJECTORY_INTERPOLATE, .base = state->view_angles },
            .ground_entity = state->ground_entity,
            .weapon = state->weapon,
            .legs_anim = state->legs_anim,
            .torso_anim = state->torso_anim,
            /* Two bits of the count tell an event from the same one before it. */
            .event = (latest & 1 ? state->events.f1 : state->events.f0) | (latest & 3) << 8,
        },
    };
    level_body_t body = {
        .origin = state->origin,
        .shape = { .tag = GEOMETRY_SHAPE_AABB, .val.aabb = movement_bounds(state) },
        .contents = CONTENTS_BODY,
    };

    level_link(&(level_list_body_update_t){ &(level_body_update_t){ client, { true, body } }, 1 });
    server_publish(&(server_list_entity_update_t){ &seen, 1 }, &(server_list_player_update_t){ &own, 1 });
}
