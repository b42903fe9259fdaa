/* A menu of one key: Enter starts the match. */
#include <harena/ui.h>

static ui_menu_t shown;

void ui_open(ui_menu_t menu)
{
    shown = menu;
}

ui_coverage_t ui_current_coverage(void)
{
    return shown == UI_MENU_MAIN ? UI_COVERAGE_FULL : UI_COVERAGE_HIDDEN;
}

void ui_key(int key, bool down)
{
    if (down && key == 13)
        harena_run("map %s", "pit");
}

void ui_init(void) {}
void ui_shutdown(void) {}
void ui_show_error(const char *message) {}
void ui_character(uint32_t character) {}
void ui_pointer(float x, float y) {}
void ui_draw(int time) {}
void ui_draw_connecting(int time) {}
bool ui_console_command(int argc, const char **argv) { return false; }
