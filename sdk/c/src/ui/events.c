/* SPDX-License-Identifier: MIT OR Apache-2.0 */

/* The exports of ui-events, as calls of the mod's hooks. */
#include <harena/ui.h>

#include "../sdk.h"

DEFAULT void ui_init(void) {}
DEFAULT void ui_shutdown(void) {}
DEFAULT void ui_open(ui_menu_t menu) {}
DEFAULT void ui_show_error(const char *message) {}
DEFAULT ui_coverage_t ui_current_coverage(void) { return UI_COVERAGE_HIDDEN; }
DEFAULT void ui_key(int key, bool down) {}
DEFAULT void ui_character(uint32_t character) {}
DEFAULT void ui_pointer(float x, float y) {}
DEFAULT void ui_draw(int time) {}
DEFAULT void ui_draw_connecting(int time) {}
DEFAULT bool ui_console_command(int argc, const char **argv) { return false; }

void exports_ui_events_init(void)
{
    ENTER();
    ui_init();
}

void exports_ui_events_shutdown(void)
{
    ENTER();
    ui_shutdown();
}

void exports_ui_events_open(exports_ui_events_menu_t menu)
{
    ENTER();
    ui_open(menu);
}

void exports_ui_events_show_error(harena_string_t *message)
{
    ENTER();
    ui_show_error(harena_chars(message));
}

exports_ui_events_coverage_t exports_ui_events_current_coverage(void)
{
    ENTER();
    return ui_current_coverage();
}

void exports_ui_events_key(uint16_t key, bool down)
{
    ENTER();
    ui_key(key, down);
}

void exports_ui_events_character(uint32_t character)
{
    ENTER();
    ui_character(character);
}

void exports_ui_events_pointer(float x, float y)
{
    ENTER();
    ui_pointer(x, y);
}

void exports_ui_events_draw(int32_t time)
{
    ENTER();
    ui_draw(time);
}

void exports_ui_events_draw_connecting(int32_t time)
{
    ENTER();
    ui_draw_connecting(time);
}

bool exports_ui_events_console_command(harena_list_string_t *words)
{
    ENTER();
    return ui_console_command(words->len, harena_words(words));
}
