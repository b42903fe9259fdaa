/* SPDX-License-Identifier: MIT OR Apache-2.0 */

/* The exports of cgame-events, as calls of the mod's hooks. */
#include <harena/cgame.h>

#include "../sdk.h"

DEFAULT void cgame_init(int client) {}
DEFAULT void cgame_shutdown(void) {}
DEFAULT bool cgame_load_step(void) { return true; }
DEFAULT void cgame_draw_loading(void) {}
DEFAULT void cgame_draw_frame(int time) {}
DEFAULT bool cgame_console_command(int argc, const char **argv) { return false; }
DEFAULT void cgame_key(int key, bool down) {}
DEFAULT void cgame_motion(int x, int y) {}
DEFAULT void cgame_input_released(void) {}
DEFAULT int cgame_crosshair_player(void) { return -1; }
DEFAULT int cgame_last_attacker(void) { return -1; }

void exports_cgame_events_init(state_client_id_t client)
{
    ENTER();
    cgame_init(client);
}

void exports_cgame_events_shutdown(void)
{
    ENTER();
    cgame_shutdown();
}

bool exports_cgame_events_load_step(void)
{
    ENTER();
    return cgame_load_step();
}

void exports_cgame_events_draw_loading(void)
{
    ENTER();
    cgame_draw_loading();
}

void exports_cgame_events_draw_frame(int32_t time)
{
    ENTER();
    cgame_draw_frame(time);
}

bool exports_cgame_events_console_command(harena_list_string_t *words)
{
    ENTER();
    return cgame_console_command(words->len, harena_words(words));
}

void exports_cgame_events_key(uint16_t key, bool down)
{
    ENTER();
    cgame_key(key, down);
}

void exports_cgame_events_motion(int32_t x, int32_t y)
{
    ENTER();
    cgame_motion(x, y);
}

void exports_cgame_events_input_released(void)
{
    ENTER();
    cgame_input_released();
}

bool exports_cgame_events_crosshair_player(state_client_id_t *answer)
{
    ENTER();
    int client = cgame_crosshair_player();
    *answer = client;
    return client >= 0;
}

bool exports_cgame_events_last_attacker(state_client_id_t *answer)
{
    ENTER();
    int client = cgame_last_attacker();
    *answer = client;
    return client >= 0;
}
