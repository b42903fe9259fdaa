/* The menus: one page, worked with the keyboard. */
#include <harena/ui.h>
#include <stdio.h>
#include <string.h>

enum { ENTER = 13, ESCAPE = 27 };

static ui_menu_t shown;
static char problem[80];
static graphics_option_shader_id_t letters;

/* Centres a line, from an image of 16 by 16 characters. Row 0 is the middle of the screen. */
static void draw_line(int row, const char *text)
{
    size_t count = strlen(text);
    graphics_quad_t *quads = harena_scratch(count * sizeof *quads);
    graphics_vec2_t screen;

    graphics_screen_size(&screen);
    float side = screen.x / sizeof problem;
    float left = (screen.x - count * side) / 2, top = screen.y / 2 + row * 3 * side;
    for (size_t i = 0; i < count; i++) {
        float u = (text[i] & 15) / 16.0f, v = (text[i] >> 4 & 15) / 16.0f;
        quads[i] = (graphics_quad_t){
            .rect = { { left + i * side, top }, { side, 2 * side } },
            .texture = { { u, v }, { u + 1 / 16.0f, v + 1 / 16.0f } },
            .color = 0xffffffff,
            .shader = letters,
        };
    }
    graphics_draw_quads(&(graphics_list_quad_t){ quads, count });
}

void ui_init(void)
{
    harena_string_t *name = harena_text("gfx/2d/bigchars");
    graphics_asset_error_t error;

    letters.is_some = graphics_register_shader(name, GRAPHICS_SHADER_USE_SHARP, &letters.val, &error);
}

void ui_open(ui_menu_t menu)
{
    shown = menu;
}

void ui_show_error(const char *message)
{
    snprintf(problem, sizeof problem, "%s", message);
}

ui_coverage_t ui_current_coverage(void)
{
    if (shown == UI_MENU_CLOSED)
        return UI_COVERAGE_HIDDEN;
    return shown == UI_MENU_MAIN ? UI_COVERAGE_FULL : UI_COVERAGE_OVERLAY;
}

void ui_key(int key, bool down)
{
    if (!down)
        return;
    if (key == 'q')
        harena_run("quit");
    else if (key == ENTER && shown == UI_MENU_MAIN)
        harena_run("map oa_dm1");
    else if (key == ESCAPE && shown == UI_MENU_IN_GAME)
        shown = UI_MENU_CLOSED;
}

void ui_draw(int time)
{
    draw_line(-1, shown == UI_MENU_MAIN ? "Enter: fly through a map" : "Escape: fly on");
    draw_line(0, "Q: quit");
    draw_line(2, problem);
}

void ui_draw_connecting(int time)
{
    draw_line(0, "Connecting");
}
