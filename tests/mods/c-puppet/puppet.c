/* A game, a cgame or a ui for the legacy interface that does what a console command tells it to.
 * src/puppet/script.rs has the same verbs, and explains their words. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__attribute__((import_module("env"), import_name("syscall"))) int trap(int number, ...);

#if defined IS_GAME
#define WORLD "game"
enum { PRINT = 0, MILLISECONDS = 2, REGISTER = 3, SET = 5, GET = 7, ARGV = 9, OPEN = 10, WRITE = 12 };
enum { CLOSE = 13, EXECUTE = 14, LOCATE = 15, SEND = 17, SET_USERINFO = 21, USERINFO = 20, LINK = 30 };
enum { INIT = 0, SHUTDOWN = 1, CLIENT_COMMAND = 6, FRAME = 8, CONSOLE = 9 };
#elif defined IS_CGAME
#define WORLD "cgame"
enum { PRINT = 0, MILLISECONDS = 2, REGISTER = 3, SET = 5, GET = 6, ARGV = 8, OPEN = 10, WRITE = 12 };
enum { CLOSE = 13, EXECUTE = 14, ADD = 15, SOUND = 34, MODEL = 37, SKIN = 38, SHADER = 39, COLOR = 45 };
enum { PICTURE = 46 };
enum { INIT = 0, SHUTDOWN = 1, CONSOLE = 2, FRAME = 3 };
#else
#define WORLD "ui"
enum { PRINT = 1, MILLISECONDS = 2, REGISTER = 50, SET = 3, GET = 5, ARGV = 11, OPEN = 13, WRITE = 15 };
enum { CLOSE = 16, EXECUTE = 12, SOUND = 31, MODEL = 18, SKIN = 19, SHADER = 20, COLOR = 26, PICTURE = 27 };
enum { CATCH = 41 };
enum { VERSION = 0, INIT = 1, SHUTDOWN = 2, FRAME = 5, IS_FULLSCREEN = 6, MENU = 7, CONSOLE = 8 };
#endif
enum { MEMSET = 100, NOW = 0, LATER = 2, READING = 0, WRITING = 1, APPENDING = 2, MAX_WORDS = 17 };

/* What `@OFFSET` points into. A game's 1,024 entities come first, and then its players. */
enum { ENTITY_SIZE = 516, PLAYER_SIZE = 468, PLAYERS = 1024 * ENTITY_SIZE };
static char arena[3 << 20];

static char expanded[4 << 20];
static char reply[1024];

#define TWICE(body) body; body
#define THIRTY_TWO_TIMES(body) TWICE(TWICE(TWICE(TWICE(TWICE(body)))))
#define IS(name) !strcmp(verb, name)

/* Returns the end of what it wrote, where there is a zero. */
static char *expand(char *to, const char *word, int round)
{
    for (; *word; word++) {
        if (*word == '%') {
            char digits[] = {word[1], word[2], 0};
            *to++ = strtol(digits, 0, 16);
            word += 2;
        } else if (*word == '{') {
            int count = strtol(word + 1, (char **)&word, 10);
            to = (char *)memset(to, 'x', count) + count;
        } else if (*word == '#') {
            to += sprintf(to, "%d", round);
        } else {
            *to++ = *word;
        }
    }
    *to = 0;
    return to;
}

/* A number; `$N` for N bytes before the end of memory; or `@OFFSET`, with `:BYTES` to put there first. */
static int argument(const char *word)
{
    char *rest;
    if (*word == '$')
        return __builtin_wasm_memory_size(0) * 65536 - atoi(word + 1);
    if (*word != '@')
        return strtoll(word, 0, 0);
    char *place = arena + strtol(word + 1, &rest, 0);
    if (*rest)
        expand(place, rest + 1, 0);
    return (int)place;
}

static const char *call_any_trap(char **words)
{
    int a[14];
    for (int i = 0; i < 14; i++)
        a[i] = argument(words[i]);
    int answer = trap(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12], a[13]);
    sprintf(reply, "%d", answer);
    return reply;
}

#ifdef IS_GAME
/* Sees to it that the bot library is ready, and has a state of each kind under the handles 1 and 2. */
static void muster(void)
{
    enum { SET_UP = 200, BOT_FRAME = 205, LOAD_MAP = 206, READY = 304, CHARACTER = 500, SKILL = 0x40400000 };
    static const struct { int new, free, load; const char *file; } kinds[] = {
        {507, 508, 522, "bots/sarge_t.c"},
        {546, 547, 543, "bots/sarge_i.c"},
        {555, 556, 548, ""},
        {561, 562, 560, "bots/sarge_w.c"},
    };
    if (!trap(READY)) {
        trap(SET_UP);
        trap(LOAD_MAP, "room");
        trap(BOT_FRAME, 0);
        trap(CHARACTER, "bots/sarge_c.c", SKILL);
    }
    for (int i = 0; i < 4; i++) {
        int handle;
        while ((handle = trap(kinds[i].new, 0)) == 1 || handle == 2)
            trap(kinds[i].load, handle, kinds[i].file, "sarge");
        trap(kinds[i].free, handle);
    }
}
#endif

static const char *verdict(int is_done)
{
    return is_done ? "yes" : "no";
}

static const char *get(const char *name)
{
    trap(GET, name, reply, sizeof reply);
    return reply;
}

/* No trap says whether a cvar took a value, so this looks. */
static const char *holds(const char *name, const char *value)
{
    return verdict(!strncmp(get(name), value, sizeof reply - 1));
}

static const char *use_file(const char *path, int mode, const char *text)
{
    int handle = 0;
    trap(OPEN, path, &handle, mode);
    if (text) {
        trap(WRITE, text, strlen(text), handle);
        trap(CLOSE, handle);
    }
    return verdict(handle);
}

static const char *execute(int when, const char *text)
{
#ifdef IS_CGAME
    trap(EXECUTE, text);
    trap(EXECUTE, "\n");
#else
    trap(EXECUTE, when, text);
    trap(EXECUTE, LATER, when == LATER ? "\n" : "");
#endif
    return "yes";
}

static int descend(int depth)
{
    int (*volatile again)(int) = descend;
    return again(depth + 1) ^ depth;
}

static const char *misbehave(const char *verb)
{
    static volatile int forever = 1;
    if (IS("crash"))
        __builtin_trap();
    while (IS("spin") && forever)
        ;
    while (IS("chatter"))
        trap(MILLISECONDS);
    while (IS("rummage"))
        use_file("maps/oa_dm1.bsp", READING, "");
    while (IS("hoard"))
        __builtin_wasm_memory_grow(0, 16);
    if (IS("recurse"))
        return verdict(descend(0));
    if (IS("stray"))
        trap(PRINT, -8);
    if (IS("again"))
        execute(NOW, WORLD "_do again");
    if (IS("march")) {
        int memory = __builtin_wasm_memory_grow(0, 640) * 65536;
        THIRTY_TWO_TIMES(THIRTY_TWO_TIMES(trap(MEMSET, memory, 1, 40 << 20)));
        trap(PRINT, "reached the end\n");
    }
    return "unknown";
}

#ifdef IS_GAME
static const char *obey_as_world(const char *verb, const char *word)
{
    if (IS("send"))
        return verdict(!trap(SEND, -1, word));
    if (IS("userinfo")) {
        trap(SET_USERINFO, 0, word);
        trap(USERINFO, 0, reply, sizeof reply);
        return verdict(!strcmp(reply, word));
    }
    if (IS("show")) {
        enum { FLAGS = 106, BROADCAST = 0x20 };
        int *entity = (int *)(arena + atoi(word) * ENTITY_SIZE);
        entity[0] = atoi(word);
        entity[FLAGS] = BROADCAST;
        return verdict(!trap(LINK, entity));
    }
    return misbehave(verb);
}
#else
static const char *obey_as_world(const char *verb, const char *word)
{
    static const float red[] = {1, 0, 0, 1};
    enum { FAR = 0x45000000 /* 2048.0 */ };
#ifdef IS_CGAME
    if (IS("add"))
        return verdict(!trap(ADD, word));
#endif
    if (IS("model") || IS("skin") || IS("shader") || IS("sound"))
        return verdict(trap(IS("model") ? MODEL : IS("skin") ? SKIN : IS("shader") ? SHADER : SOUND, word));
    if (IS("cover")) {
        trap(COLOR, red);
        return verdict(!trap(PICTURE, 0, 0, FAR, FAR, 0, 0, 0, 0, trap(SHADER, "white")));
    }
    return misbehave(verb);
}
#endif

static const char *obey(char **words, int round)
{
    const char *verb = words[0];
    if (IS("trap"))
        return call_any_trap(words + 1);
#ifdef IS_GAME
    if (IS("bot"))
        return muster(), call_any_trap(words + 1);
#endif
    char *first = expanded, *second = expand(first, words[1], round) + 1;
    expand(second, words[2], round);
    if (IS("get"))
        return get(first);
    if (IS("set")) {
        trap(SET, first, second);
        return holds(first, second);
    }
    if (IS("register")) {
        int copy[68];
        trap(REGISTER, copy, first, second, atoi(words[3]));
        return verdict(copy[0] > 0);
    }
    if (IS("reset"))
        return verdict(!trap(SET, first, 0));
    if (IS("run") || IS("now"))
        return execute(IS("now") ? NOW : LATER, first);
    if (IS("read") || IS("write") || IS("append"))
        return use_file(first, IS("read") ? READING : IS("write") ? WRITING : APPENDING, second);
    if (IS("hold"))
        return use_file(first, APPENDING, 0);
    if (IS("print"))
        return verdict(!trap(PRINT, first));
    return obey_as_world(verb, first);
}

static void answer(char **words)
{
    char line[sizeof reply + 16];
    if (strcmp(words[0], "repeat")) {
        sprintf(line, "answer %s\n", obey(words, 0));
    } else {
        int done = 0, rounds = atoi(words[1]);
        for (int round = 0; round < rounds; round++)
            done += !strcmp(obey(words + 2, round), "yes");
        sprintf(line, "answer %d\n", done);
    }
    trap(PRINT, line);
}

static int console_command(void)
{
    static char text[MAX_WORDS][1 << 17];
    char *words[MAX_WORDS];
    /* The engine clears all of a buffer, so most are no longer than they must be. */
    int size = 2048;
    for (int i = 0; i < MAX_WORDS; i++) {
        trap(ARGV, i, words[i] = text[i], size);
        if (strlen(text[i]) == size - 1)
            trap(ARGV, i, text[i], sizeof text[i]);
    }
    if (strcmp(words[0], WORLD "_do"))
        return 0;
    answer(words + 1);
    return 1;
}

static void at(const char *cvar)
{
    char line[sizeof reply], *words[MAX_WORDS];
    strcpy(line, get(cvar));
    for (int i = 0; i < MAX_WORDS; i++)
        words[i] = strtok(i ? 0 : line, " ") ?: "";
    if (*words[0])
        answer(words);
}

int vmMain(int call, int first)
{
#if defined IS_GAME
    if (call == INIT)
        trap(LOCATE, arena, 1024, ENTITY_SIZE, arena + PLAYERS, PLAYER_SIZE);
    /* Pastes a player's word into console text, as a game does with a vote. */
    if (call == CLIENT_COMMAND) {
        char text[256] = "set vote ";
        trap(ARGV, 1, text + strlen(text), 200);
        execute(LATER, text);
    }
#elif defined IS_UI
    if (call == VERSION || call == IS_FULLSCREEN)
        return 6;
    if (call == MENU)
        trap(CATCH, first ? 2 : 0);
#endif
    if (call == INIT || call == FRAME || call == SHUTDOWN)
        at(call == INIT ? WORLD "_at_init" : call == FRAME ? WORLD "_at_frame" : WORLD "_at_shutdown");
    return call == CONSOLE && console_command();
}
