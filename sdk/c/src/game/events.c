/* SPDX-License-Identifier: MIT OR Apache-2.0 */

/* The exports of game-events, as calls of the mod's hooks. */
#include <harena/game.h>

#include "../sdk.h"

DEFAULT void game_setup(void) {}
DEFAULT void game_init(int time, uint32_t seed, bool restart) {}
DEFAULT void game_shutdown(bool restart) {}
DEFAULT void game_run_frame(int time) {}
DEFAULT const char *game_client_connect(int client, bool first_time, bool bot) { return NULL; }
DEFAULT void game_client_begin(int client, const state_user_command_t *command) {}
DEFAULT void game_client_userinfo_changed(int client) {}
DEFAULT void game_client_disconnect(int client) {}
DEFAULT void game_client_command(int client, int argc, const char **argv) {}
DEFAULT void game_client_think(int client, const state_user_command_t *command) {}
DEFAULT bool game_console_command(int argc, const char **argv) { return false; }

void exports_game_events_init(int32_t time, uint32_t seed, bool restart)
{
    ENTER();
    game_setup();
    game_init(time, seed, restart);
}

void exports_game_events_shutdown(bool restart)
{
    ENTER();
    game_shutdown(restart);
}

void exports_game_events_run_frame(int32_t time)
{
    ENTER();
    game_run_frame(time);
}

bool exports_game_events_client_connect(state_client_id_t client, bool first_time, bool bot,
                                        harena_string_t *refusal)
{
    ENTER();
    const char *reason = game_client_connect(client, first_time, bot);
    if (reason)
        *refusal = *harena_text("%s", reason);
    return !reason;
}

void exports_game_events_client_begin(state_client_id_t client, state_user_command_t *command)
{
    ENTER();
    game_client_begin(client, command);
}

void exports_game_events_client_userinfo_changed(state_client_id_t client)
{
    ENTER();
    game_client_userinfo_changed(client);
}

void exports_game_events_client_disconnect(state_client_id_t client)
{
    ENTER();
    game_client_disconnect(client);
}

void exports_game_events_client_command(state_client_id_t client, harena_list_string_t *words)
{
    ENTER();
    game_client_command(client, words->len, harena_words(words));
}

void exports_game_events_client_think(state_client_id_t client,
                                      exports_game_events_list_user_command_t *commands)
{
    ENTER();
    for (size_t i = 0; i < commands->len; i++)
        game_client_think(client, &commands->ptr[i]);
}

bool exports_game_events_console_command(harena_list_string_t *words)
{
    ENTER();
    return game_console_command(words->len, harena_words(words));
}
