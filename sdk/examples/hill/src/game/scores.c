/* Ranks and the scoreboard. */
#include <stdio.h>
#include <stdlib.h>

#include "game.h"

/* What one command holds of the scoreboard. */
enum { MAX_ROWS = 20 };

static int by_score(const void *a, const void *b)
{
    return level.players[*(const int *)b].score - level.players[*(const int *)a].score;
}

/* Fills `order` with the players, best first, and returns how many there are. */
static int sort_players(int order[MAX_CLIENTS])
{
    int count = 0;

    for (int client = 0; client < MAX_CLIENTS; client++)
        if (level.players[client].is_playing)
            order[count++] = client;
    qsort(order, count, sizeof *order, by_score);
    return count;
}

int scores_rank(int client)
{
    int ahead = 0, tied = 0;

    for (int other = 0; other < MAX_CLIENTS; other++) {
        if (other != client && level.players[other].is_playing) {
            ahead += level.players[other].score > level.players[client].score;
            tied |= level.players[other].score == level.players[client].score;
        }
    }
    return tied ? ahead | RANK_TIED : ahead;
}

void scores_publish(void)
{
    int order[MAX_CLIENTS], count = sort_players(order);

    for (int place = 0; place < 2; place++) {
        int score = place < count ? level.players[order[place]].score : NO_SCORE;
        set_configstring(CS_BEST_SCORES + place, harena_text("%d", score));
    }
    for (int i = 0; i < count; i++)
        player_publish(order[i]);
}

/* The cgame reads 15 numbers for each player. Those after the first four are for medals and the like. */
void scores_send(int client)
{
    int order[MAX_CLIENTS], count = sort_players(order);
    const char *rows = "";

    count = count < MAX_ROWS ? count : MAX_ROWS;
    for (int i = 0; i < count; i++) {
        const player_t *player = &level.players[order[i]];
        int minutes = (level.time - player->entered_at) / 60000;
        rows = harena_chars(harena_text("%s %d %d %d %d 0 0 0 0 0 0 0 0 0 0 0", rows, order[i], player->score,
                                        server_ping(order[i]), minutes));
    }
    server_send_command(&(state_client_id_t){ client }, harena_text("scores %d 0 0 0%s", count, rows));
}
