/* A cgame or a ui for the legacy interface that calls whatever trap a console command tells it to. */
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__attribute__((import_module("env"), import_name("syscall"))) int trap(int number, ...);

#ifdef IS_CGAME
#define COMMAND "cgame_trap"
enum { PRINT = 0, ARGV = 8, EXECUTE = 14, UPDATE_SCREEN = 17, CVAR_TEXT = 6 };
enum { INIT = 0, CONSOLE = 2, DRAW = 3, KEY = 6, MOUSE = 7, RELEASE = 8 };
#else
#define COMMAND "ui_trap"
enum { PRINT = 1, ARGV = 11, UPDATE_SCREEN = 28, CVAR_TEXT = 5 };
enum { VERSION = 0, KEY = 3, MOUSE = 4, DRAW = 5, CONSOLE = 8 };
#endif

static struct { int words[4]; char text[65536]; } token;
#define out token.text
static float nans[64];
static int is_restless;

__attribute__((format(printf, 1, 2))) static void say(const char *format, ...)
{
    char line[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    trap(PRINT, line);
}

/* A number; `out` for blank memory; `token` for a token whose text is that; `nans` for floats that are not
 * numbers; or else the word's own text. */
static int argument(int index)
{
    static char words[12][64];
    char *word = words[index], *end;
    trap(ARGV, index, word, sizeof words[0]);
    int number = strtol(word, &end, 0);
    if (!*end)
        return number;
    if (!strcmp(word, "token"))
        return (int)&token;
    return (int)(!strcmp(word, "out") ? out : !strcmp(word, "nans") ? (char *)nans : word);
}

static int console_command(void)
{
    int a[11];
    if (strcmp((char *)argument(0), COMMAND))
        return 0;
    memset(out, 0, sizeof out);
    for (int i = 0; i < 64; i++)
        nans[i] = NAN;
    for (int i = 0; i < 11; i++)
        a[i] = argument(i + 1);
    is_restless = a[0] == UPDATE_SCREEN;
    int answer = trap(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10]);
    is_restless = 0;
    say("answer %d '%s'\n", answer, out);
    return 1;
}

int vmMain(int call, int first, int second)
{
#ifdef IS_CGAME
    if (call == INIT) {
        trap(CVAR_TEXT, "test_at_start", out, sizeof out);
        trap(EXECUTE, out);
    }
    if (call == RELEASE)
        say("released\n");
#else
    if (call == VERSION) {
        trap(CVAR_TEXT, "test_version", out, sizeof out);
        return out[0] ? atoi(out) : 6;
    }
#endif
    if (call == DRAW && is_restless) {
        say("drawn\n");
        trap(UPDATE_SCREEN);
    }
    if (call == KEY && second)
        say("key %d\n", first);
    if (call == MOUSE)
        say("mouse %d %d\n", first, second);
    return call == CONSOLE && console_command();
}
