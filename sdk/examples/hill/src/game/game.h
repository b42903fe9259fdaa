/* The state of a match, and what the game's files offer each other. */
#ifndef GAME_H
#define GAME_H

#include <harena/game.h>

#include "vector.h"
#include "wire.h"

enum { MAX_SPOTS = 64 };

typedef struct {
    bool is_playing;
    char name[36];
    int score, spawns, entered_at, shoves_at;
    state_user_command_t input;
    /* Its lists stay empty here, and are filled in as it is published. */
    state_player_state_t state;
} player_t;

/* All that has happened. It holds no pointers, so that it can outlive a reload. */
typedef struct {
    int time;
    /* The map's spawn points, which are also where the hill can be. */
    struct spot {
        vec3 origin;
        float yaw;
    } spots[MAX_SPOTS];
    int spot_count;
    struct {
        int spot, moved_at, pays_at;
    } hill;
    player_t players[MAX_CLIENTS];
} level_t;

extern level_t level;

/* hill.c: the rule. */
void hill_setup(void);
void hill_move_to(int spot);
void hill_publish(void);
void hill_run_frame(void);

/* players.c */
bool player_is_near(const player_t *player, int spot, float distance);
void player_describe(int client);
void player_spawn(int client);
void player_face(player_t *player, float yaw);
void player_shove(int client);
void player_publish(int client);

/* movement.c */
geometry_bounds_t movement_bounds(const state_player_state_t *state);
void movement_run(state_player_state_t *state, const state_user_command_t *input);

/* scores.c */
int scores_rank(int client);
void scores_publish(void);
void scores_send(int client);

/* main.c */
void set_configstring(int index, harena_string_t *value);

#endif
