/* A cgame for the legacy interface that draws the exhibits that `exhibit` commands name. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#ifdef __wasm__
__attribute__((import_module("env"), import_name("syscall"))) int trap(int number, ...);
#else
/* As a native library it runs in ioquake3, to compare the pictures. */
static intptr_t (*trap)(intptr_t number, ...);
void dllEntry(intptr_t (*syscall)(intptr_t, ...)) { trap = syscall; }
#endif

enum { INIT = 0, CONSOLE = 2, DRAW = 3 };
enum {
    CVAR_TEXT = 6, ARGV = 8, MARK_FRAGMENTS = 27, START_MUSIC = 35, LOAD_WORLD = 36, REGISTER_MODEL = 37,
    REGISTER_SHADER = 39,
    CLEAR_SCENE = 40, ADD_ENTITY = 41, ADD_POLYGON = 42, RENDER_SCENE = 44, DRAW_PICTURE = 46, DISPLAY = 49,
    REGISTER_SHARP_SHADER = 57, REGISTER_FONT = 59, STOP_MUSIC = 69, PLAY_FILM = 74, STOP_FILM = 75,
    RUN_FILM = 76, DRAW_FILM = 77, REMAP_SHADER = 79,
};

typedef struct {
    int rows, top, bottom, columns, advance, width, height;
    float s, t, s2, t2;
    int shader;
    char shader_name[32];
} Glyph;

typedef struct {
    Glyph glyphs[256];
    float scale;
    char name[64];
} Font;

typedef struct {
    int kind, flags, model;
    float lighting_origin[3], shadow_plane, axes[3][3];
    int is_scaled;
    float origin[3];
    int frame;
    float old_origin[3];
    int old_frame;
    float oldness;
    int rest[9];
} Entity;

typedef struct {
    int x, y, width, height;
    float fov[2], origin[3], axes[3][3];
    int time, flags;
    char hidden_areas[32], texts[8][32];
} View;

typedef struct {
    float position[3], texture[2];
    int color;
} Vertex;

/* The words after `exhibit`: a kind, a name, and four more, which are mostly numbers. */
typedef struct {
    char kind[64], name[64], last[64];
    float numbers[4];
    int film;
} Exhibit;

static Exhibit exhibits[64];
static int count, width, height;

static int bits(float value)
{
    int word;
    memcpy(&word, &value, sizeof word);
    return word;
}

static int is(const Exhibit *exhibit, const char *kind) { return !strcmp(exhibit->kind, kind); }

static void picture(const float *rect, const float *texture, int shader)
{
    trap(DRAW_PICTURE, bits(rect[0]), bits(rect[1]), bits(rect[2]), bits(rect[3]), bits(texture[0]),
         bits(texture[1]), bits(texture[2]), bits(texture[3]), shader);
}

/* Points, and where the baseline starts. */
static void text(const Exhibit *exhibit)
{
    static Font font;
    const float *at = exhibit->numbers;
    trap(REGISTER_FONT, exhibit->name, (int)at[0], &font);
    float pen = at[1], scale = at[0] / 48 * font.scale;
    for (const char *letter = exhibit->last; *letter; letter++) {
        const Glyph *glyph = &font.glyphs[(unsigned char)*letter];
        float rect[] = {pen, at[2] - glyph->top * scale, glyph->width * scale, glyph->height * scale};
        picture(rect, (float[]){glyph->s, glyph->t, glyph->s2, glyph->t2}, glyph->shader);
        pen += glyph->advance * scale;
    }
}

/* A place, and how far it is from the first frame to the second. */
static void model(const Exhibit *exhibit)
{
    Entity entity = {.axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, .frame = 1, .oldness = 1 - exhibit->numbers[3]};
    entity.model = trap(REGISTER_MODEL, exhibit->name);
    memcpy(entity.origin, exhibit->numbers, sizeof entity.origin);
    trap(ADD_ENTITY, &entity);
}

/* A place on a wall that faces -x, and a radius. */
static void mark(const Exhibit *exhibit)
{
    float x = exhibit->numbers[0], y = exhibit->numbers[1], z = exhibit->numbers[2], r = exhibit->numbers[3];
    float outline[4][3] = {{x, y + r, z + r}, {x, y - r, z + r}, {x, y - r, z - r}, {x, y + r, z - r}};
    static float points[384][3];
    static int pieces[128][2];
    int found = trap(MARK_FRAGMENTS, 4, outline, (float[]){20, 0, 0}, 384, points, 128, pieces);
    for (int piece = 0; piece < found; piece++) {
        Vertex corners[16];
        for (int i = 0; i < pieces[piece][1]; i++) {
            const float *p = points[pieces[piece][0] + i];
            corners[i] = (Vertex){{p[0], p[1], p[2]}, {0.5f + (y - p[1]) / (2 * r), 0.5f + (z - p[2]) / (2 * r)}, -1};
        }
        trap(ADD_POLYGON, (int)trap(REGISTER_SHADER, exhibit->name), pieces[piece][1], corners);
    }
}

static void draw(const Exhibit *exhibit, int time)
{
    View view = {0, 0, width, height, {90, 73.74f}, {0}, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, time};
    if (is(exhibit, "picture"))
        picture(exhibit->numbers, (float[]){0, 0, 1, 1}, trap(REGISTER_SHARP_SHADER, exhibit->name));
    if (is(exhibit, "text"))
        text(exhibit);
    if (is(exhibit, "film") && trap(RUN_FILM, exhibit->film) == 1)
        trap(DRAW_FILM, exhibit->film);
    if (is(exhibit, "model"))
        model(exhibit);
    if (is(exhibit, "mark"))
        mark(exhibit);
    if (is(exhibit, "view"))
        trap(RENDER_SCENE, &view);
}

static int console_command(void)
{
    Exhibit *exhibit = &exhibits[count];
    char first[64];
    trap(ARGV, 0, first, (int)sizeof first);
    if (strcmp(first, "exhibit") || count == 63)
        return 0;
    trap(ARGV, 1, exhibit->kind, 64);
    trap(ARGV, 2, exhibit->name, 64);
    trap(ARGV, 3, first, 64);
    float *n = exhibit->numbers;
    for (int i = 0; i < 4; i++) {
        trap(ARGV, 3 + i, exhibit->last, 64);
        n[i] = atof(exhibit->last);
    }
    count++;
    float zoom = 640.0f / width;
    if (is(exhibit, "film"))
        exhibit->film = trap(PLAY_FILM, exhibit->name, (int)(n[0] * zoom), (int)(n[1] * zoom), (int)(n[2] * zoom),
                             (int)(n[3] * zoom), 2);
    if (is(exhibit, "remap"))
        trap(REMAP_SHADER, exhibit->name, first, "0");
    if (is(exhibit, "music"))
        trap(START_MUSIC, exhibit->name, "");
    if (is(exhibit, "silence"))
        trap(STOP_MUSIC);
    while (is(exhibit, "nothing") && count > 0)
        if (is(&exhibits[--count], "film"))
            trap(STOP_FILM, exhibits[count].film);
    return 1;
}

intptr_t vmMain(int call, int first)
{
    static int display[2833];
    if (call == INIT) {
        char map[64];
        trap(DISPLAY, display);
        width = display[2826], height = display[2827];
        trap(CVAR_TEXT, "gallery_map", map, 64);
        trap(LOAD_WORLD, map);
    }
    if (call == DRAW) {
        trap(CLEAR_SCENE);
        for (int i = 0; i < count; i++)
            draw(&exhibits[i], first);
    }
    return call == CONSOLE && console_command();
}
