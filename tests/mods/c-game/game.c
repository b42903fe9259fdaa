/* A game for the legacy interface that does whatever a console command tells it to. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__attribute__((import_module("env"), import_name("syscall"))) int trap(int number, ...);

enum { PRINT = 0, ARGV = 9, EXECUTE = 14, LOCATE = 15, DROP = 16, USERINFO = 20, TRACE = 24, LINK = 30 };
enum { INIT = 0, DISCONNECT = 5, CONSOLE = 9 };
enum { BODY = 0x2000000, NOBODY = 1023, CRATE = 70 };

static struct {
    int number, state[103];
    int linked, link_count, flags, client, is_inline;
    float mins[3], maxs[3];
    int contents;
    float absolute[6], origin[3], angles[3];
    int owner;
} entities[CRATE + 1];
static int players[64][117];

__attribute__((format(printf, 1, 2))) static void say(const char *format, ...)
{
    char line[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    trap(PRINT, line);
}

static const char *word(int index)
{
    static char text[64];
    trap(ARGV, index, text, sizeof text);
    return text;
}

/* Shoots through the crate as entity 5, in the open air of oa_dm1. */
static void shoot(const char *when)
{
    static const float start[3] = {-560, 768, 40}, end[3] = {-460, 768, 40};
    int result[14];
    trap(TRACE, result, start, 0, 0, end, 5, BODY);
    say("%s: hit %d\n", when, result[13]);
}

static void change_without_linking(void)
{
    static const float place[3] = {-510, 768, 40};
    entities[5].owner = NOBODY;
    entities[CRATE].number = CRATE;
    entities[CRATE].contents = BODY;
    entities[CRATE].owner = NOBODY;
    for (int axis = 0; axis < 3; axis++) {
        entities[CRATE].mins[axis] = -8;
        entities[CRATE].maxs[axis] = 8;
        entities[CRATE].origin[axis] = place[axis];
    }
    trap(LINK, &entities[CRATE]);
    shoot("linked");
    entities[CRATE].contents = 0;
    shoot("emptied");
    entities[CRATE].contents = BODY;
    shoot("filled");
    entities[CRATE].owner = 5;
    shoot("owned");
}

static void say_whether_present(const char *when, int client)
{
    char userinfo[1024];
    trap(USERINFO, client, userinfo, sizeof userinfo);
    say("%s: %s\n", when, userinfo[0] ? "present" : "gone");
}

/* `trap NUMBER WORD...`, where `buffer` stands for some memory, and any other word that is no number for itself. */
static void call_any_trap(void)
{
    static char buffer[4096] = "text";
    static char texts[9][64];
    int words[9];
    for (int i = 0; i < 9; i++) {
        char *end, *text = strcpy(texts[i], word(i + 1));
        words[i] = strtol(text, &end, 10);
        if (*end)
            words[i] = (int)(strcmp(text, "buffer") ? text : buffer);
    }
    say("answer %d\n", trap(words[0], words[1], words[2], words[3], words[4], words[5], words[6], words[7], words[8]));
}

static int console_command(void)
{
    const char *name = word(0);
    if (!strcmp(name, "unlinked")) {
        change_without_linking();
    } else if (!strcmp(name, "evict")) {
        trap(DROP, 0, "was evicted");
        say_whether_present("after the trap", 0);
    } else if (!strcmp(name, "again")) {
        trap(EXECUTE, 0, "again");
    } else if (!strcmp(name, "travel")) {
        trap(EXECUTE, 0, "map oa_dm4");
        trap(EXECUTE, 0, "status");
        say("still here\n");
    } else if (!strcmp(name, "pieces")) {
        trap(EXECUTE, 2, "echo 1");
        trap(EXECUTE, 2, "2\necho \"3");
        trap(EXECUTE, 2, ";4\"");
    } else if (!strcmp(name, "crash")) {
        __builtin_trap();
    } else if (!strcmp(name, "trap")) {
        call_any_trap();
    } else {
        return 0;
    }
    return 1;
}

int vmMain(int call, int client)
{
    if (call == INIT)
        trap(LOCATE, entities, CRATE + 1, sizeof entities[0], players, sizeof players[0]);
    if (call == DISCONNECT) {
        say_whether_present("told of the drop", client);
        trap(DROP, client, "twice");
    }
    return call == CONSOLE && console_command();
}
