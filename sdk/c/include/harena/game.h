/* SPDX-License-Identifier: MIT OR Apache-2.0 */

/* The game module. Define the hooks that you need; the others do nothing. docs/syscalls.md says when each is
 * called, under game-events and game-state. */
#ifndef HARENA_GAME_H
#define HARENA_GAME_H

#include "common.h"

/* Runs first in each new instance, before game_init or game_restore. Register cvars and commands here, and
 * name the variables to keep. */
void game_setup(void);

void game_init(int time, uint32_t seed, bool restart);
void game_shutdown(bool restart);
void game_run_frame(int time);

/* Returns NULL to let the client in, or else the reason that it is refused. */
const char *game_client_connect(int client, bool first_time, bool bot);
void game_client_begin(int client, const state_user_command_t *command);
void game_client_userinfo_changed(int client);
void game_client_disconnect(int client);

/* argv[0] is the command's name, and a NULL follows the last word. */
void game_client_command(int client, int argc, const char **argv);

/* Called for each of a client's new inputs, oldest first. */
void game_client_think(int client, const state_user_command_t *command);

/* Returns whether the game knows the command. */
bool game_console_command(int argc, const char **argv);

/* Has a variable outlive a reload, and go into saved games. A game that keeps nothing cannot be saved.
 *
 * It is copied as bytes, so it must hold no pointers. A state is refused if the variable's size or `version`
 * differs: raise that when you change the layout and not the size. A variable that a state lacks is left as
 * it is. */
#define HARENA_KEEP(variable, version) harena_keep(#variable, (version), &(variable), sizeof(variable))
void harena_keep(const char *name, uint32_t version, void *data, size_t size);

/* In place of game_init, once the kept variables are back. Link and publish everything again. */
void game_restore(int time);

/* The player of a saved game carries on. Its new input has nothing to do with the saved angles and time. */
void game_client_resume(int client, const state_user_command_t *command);

#endif
