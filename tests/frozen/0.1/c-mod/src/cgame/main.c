/* Shows the score as a green bar. */
#include <harena/cgame.h>
#include <string.h>

static int score;

void cgame_draw_frame(int time)
{
    connection_snapshot_t snapshot;
    connection_list_server_command_t commands;

    while (connection_next_snapshot(&snapshot)) {
        score = snapshot.player.persistant.ptr[0];
        connection_server_commands(snapshot.command_sequence, &commands);
        for (size_t i = 0; i < commands.len; i++)
            if (commands.ptr[i].tag == CONNECTION_SERVER_COMMAND_WORDS && commands.ptr[i].val.words.len > 1)
                harena_log("told: %s", harena_chars(&commands.ptr[i].val.words.ptr[1]));
    }

    graphics_quad_t *bar = harena_scratch(sizeof *bar);
    *bar = (graphics_quad_t){ .rect = { { 0, 100 }, { 10 * score, 40 } }, .color = 0xff00ff00 };
    graphics_draw_quads(&(graphics_list_quad_t){ bar, 1 });
}

void cgame_init(int client) {}
void cgame_shutdown(void) {}
bool cgame_load_step(void) { return true; }
void cgame_draw_loading(void) {}
bool cgame_console_command(int argc, const char **argv) { return false; }
void cgame_key(int key, bool down) {}
void cgame_motion(int x, int y) {}
void cgame_input_released(void) {}
int cgame_crosshair_player(void) { return -1; }
int cgame_last_attacker(void) { return -1; }
