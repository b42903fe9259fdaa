/* The numbers that the stock cgame gives meaning to. They are OpenArena 0.8.8's. */
#ifndef WIRE_H
#define WIRE_H

enum { MAX_CLIENTS = 64, NO_ENTITY = 1023, SLOTS = 16 };

/* Configstrings. */
enum { CS_BEST_SCORES = 6, CS_VERSION = 20, CS_START_TIME = 21, CS_MODELS = 32, CS_PLAYERS = 544 };
#define GAME_VERSION "baseoa-1"
enum { NO_SCORE = -9999, RANK_TIED = 0x4000 };

/* Slots of a player's stats, and of what is persistant. */
enum { STAT_HEALTH = 0, STAT_WEAPONS = 3, STAT_MAX_HEALTH = 7 };
enum { PERSISTANT_SCORE = 0, PERSISTANT_RANK = 2, PERSISTANT_SPAWN_COUNT = 4 };

enum { ENTITY_MODEL = 0, ENTITY_PLAYER = 1 };
enum { TRAJECTORY_INTERPOLATE = 1, TRAJECTORY_LINEAR = 2 };
enum { FLAG_TELEPORTED = 4, FLAG_FIRING = 0x100 };
enum { MOVE_DUCKED = 1, MOVE_JUMP_HELD = 2 };
enum { BUTTON_ATTACK = 1 };
enum { WEAPON_GAUNTLET = 1 };
enum { EVENT_FOOTSTEP = 1, EVENT_JUMP = 14 };
enum { TORSO_STAND = 12 };
enum { LEGS_CRAWL = 13, LEGS_RUN = 15, LEGS_BACK = 16, LEGS_JUMP = 18, LEGS_IDLE = 22, LEGS_SQUAT = 23 };
enum { CONTENTS_SOLID = 1, CONTENTS_LAVA = 8, CONTENTS_SLIME = 16 };
enum { CONTENTS_PLAYER_CLIP = 0x10000, CONTENTS_BODY = 0x2000000 };

#endif
