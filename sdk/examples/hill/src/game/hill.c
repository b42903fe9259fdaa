/* The rule: whoever stands alone by the flag scores each second. Now and then the flag moves. */
#include <stdlib.h>

#include "game.h"

enum {
    POINTS = 1,
    RADIUS = 128,
    PAY_INTERVAL = 1000,
    FLAG_ENTITY = MAX_CLIENTS,
    FLAG_MODEL = 1,
};

static const harena_cvar_t *score_limit, *hill_seconds;

static void announce(harena_string_t *line)
{
    server_send_command(NULL, harena_text("cp \"%s\"", harena_chars(line)));
    harena_log("%s", harena_chars(line));
}

/* The one player on the hill, or NULL if there are none or several. */
static player_t *king(void)
{
    player_t *found = NULL;

    for (player_t *player = level.players; player < level.players + MAX_CLIENTS; player++) {
        if (player_is_near(player, level.hill.spot, RADIUS)) {
            if (found)
                return NULL;
            found = player;
        }
    }
    return found;
}

static void start_again(void)
{
    for (int client = 0; client < MAX_CLIENTS; client++) {
        level.players[client].score = 0;
        if (level.players[client].is_playing)
            player_spawn(client);
    }
}

void hill_setup(void)
{
    score_limit = harena_cvar("fraglimit", "30", CVARS_CVAR_FLAGS_SERVER_INFO, "The score that wins, or 0");
    hill_seconds = harena_cvar("g_hillSeconds", "20", 0, "How long the hill stays put, or 0 for ever");
}

void hill_move_to(int spot)
{
    level.hill.spot = spot;
    level.hill.moved_at = level.time;
    hill_publish();
}

void hill_publish(void)
{
    vec3 origin = level.spots[level.hill.spot].origin;
    level_body_update_t body = { FLAG_ENTITY, { .is_some = true, .val = { .origin = origin } } };
    server_entity_update_t flag = {
        .audience = { SERVER_AUDIENCE_EVERYBODY },
        .state = {
            .number = FLAG_ENTITY,
            .kind = ENTITY_MODEL,
            .model = FLAG_MODEL,
            .position = { .base = origin },
            .rotation = { .kind = TRAJECTORY_LINEAR, .delta = { .y = 90 } },
            /* An orange glow, to somewhat past the hill's edge. */
            .constant_light = 255 | 160 << 8 | 40 << 16 | (RADIUS * 3 / 2 / 4) << 24,
        },
    };

    set_configstring(CS_MODELS + FLAG_MODEL, harena_text("models/flags/r_flag.md3"));
    level_link(&(level_list_body_update_t){ &body, 1 });
    server_publish(&(server_list_entity_update_t){ &flag, 1 }, &(server_list_player_update_t){ 0 });
}

void hill_run_frame(void)
{
    float stay = hill_seconds->number * 1000;

    if (stay > 0 && level.time - level.hill.moved_at >= stay && level.spot_count > 1) {
        hill_move_to((level.hill.spot + 1 + rand() % (level.spot_count - 1)) % level.spot_count);
        announce(harena_text("The hill has moved"));
    }
    if (level.time < level.hill.pays_at)
        return;
    level.hill.pays_at = level.time + PAY_INTERVAL;

    player_t *player = king();
    if (!player)
        return;
    player->score += POINTS;
    if (score_limit->integer > 0 && player->score >= score_limit->integer) {
        announce(harena_text("%s^7 is king of the hill", player->name));
        start_again();
    }
    scores_publish();
}
