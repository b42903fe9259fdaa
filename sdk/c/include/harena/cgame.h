/* SPDX-License-Identifier: MIT OR Apache-2.0 */

/* The cgame module. Define the hooks that you need; the others do nothing. docs/syscalls.md says when each is
 * called, under cgame-events. */
#ifndef HARENA_CGAME_H
#define HARENA_CGAME_H

/* For an editor, which does not know what the file is built into. */
#ifndef HARENA_CGAME
#define HARENA_CGAME 1
#endif

#include "common.h"

void cgame_init(int client);
void cgame_shutdown(void);

/* Returns whether all is loaded. Without this hook, it is. */
bool cgame_load_step(void);
void cgame_draw_loading(void);
void cgame_draw_frame(int time);

/* Returns whether cgame knows the command. argv[0] is its name, and a NULL follows the last word. */
bool cgame_console_command(int argc, const char **argv);

/* The input, after connection_catch_input(true). */
void cgame_key(int key, bool down);
void cgame_motion(int x, int y);
void cgame_input_released(void);

/* Each returns a client, or -1 for none. */
int cgame_crosshair_player(void);
int cgame_last_attacker(void);

#endif
