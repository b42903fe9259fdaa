/* A game as its author wrote it for Harena 0.1.0. Players walk east, and score by saying "count". */
#include <harena/game.h>
#include <stdio.h>
#include <string.h>

static const harena_cvar_t *step;
static int total;
static struct player {
    bool is_playing;
    int score, weapon;
    float x;
} players[64];

static void publish(int client)
{
    int32_t stats[] = { 100 }, persistant[] = { players[client].score };
    server_player_update_t update = {
        .client = client,
        .state = {
            .client = client,
            .weapon = players[client].weapon,
            .origin = { players[client].x, 0, 24 },
            .stats = { stats, 1 },
            .persistant = { persistant, 1 },
        },
    };

    server_publish(&(server_list_entity_update_t){ 0 }, &(server_list_player_update_t){ &update, 1 });
}

void game_setup(void)
{
    step = harena_cvar("g_step", "1", CVARS_CVAR_FLAGS_SERVER_INFO, "What a count is worth");
    harena_command("tally", "Prints the total");
    HARENA_KEEP(total, 1);
    harena_keep("walkers", 2, players, sizeof players);
}

void game_init(int time, uint32_t seed, bool restart)
{
    harena_list_u8_t motto;
    files_file_error_t error;
    level_list_map_entity_t map;

    if (!files_read(harena_text("scripts/motto.txt"), &motto, &error))
        harena_fail("there is no motto");
    level_map_entities(&map);
    printf("%.*s%zu entities\n", (int)motto.len, (const char *)motto.ptr, map.len);
}

void game_restore(int time)
{
    for (int client = 0; client < 64; client++)
        if (players[client].is_playing)
            publish(client);
}

const char *game_client_connect(int client, bool first_time, bool bot)
{
    harena_string_t userinfo;

    server_userinfo(client, &userinfo);
    return strcmp(harena_info(harena_chars(&userinfo), "name"), "stranger") ? NULL : "No strangers";
}

void game_client_begin(int client, const state_user_command_t *command)
{
    players[client] = (struct player){ .is_playing = true };
    publish(client);
    server_send_command(&(state_client_id_t){ client }, harena_text("print \"%s\"", GREETING));
}

void game_client_command(int client, int argc, const char **argv)
{
    if (strcmp(argv[0], "count") == 0) {
        players[client].score += step->integer;
        total += step->integer;
        publish(client);
    }
}

void game_client_think(int client, const state_user_command_t *command)
{
    geometry_vec3_t from = { players[client].x, 0, 24 }, to = { from.x + command->forward / 16, 0, 24 };
    geometry_trace_t trace;

    level_cast(&(geometry_sweep_t){ .start = from, .end = to, .mask = 1 }, NULL, &trace);
    players[client].x = trace.end.x;
    players[client].weapon = command->weapon;
    publish(client);
}

void game_client_disconnect(int client)
{
    players[client].is_playing = false;
}

bool game_console_command(int argc, const char **argv)
{
    if (strcmp(argv[0], "tally") != 0)
        return false;
    harena_log("the total is %d, in steps of %s", total, step->text);
    return true;
}

void game_shutdown(bool restart) {}
void game_run_frame(int time) {}
void game_client_userinfo_changed(int client) {}
void game_client_resume(int client, const state_user_command_t *command) {}
