/* SPDX-License-Identifier: MIT OR Apache-2.0 */

/* The ui module. Define the hooks that you need; the others do nothing. docs/syscalls.md says when each is
 * called, under ui-events. */
#ifndef HARENA_UI_H
#define HARENA_UI_H

/* For an editor, which does not know what the file is built into. */
#ifndef HARENA_UI
#define HARENA_UI 1
#endif

#include "common.h"

typedef enum {
    UI_MENU_CLOSED = EXPORTS_UI_EVENTS_MENU_CLOSED,
    UI_MENU_MAIN = EXPORTS_UI_EVENTS_MENU_MAIN,
    UI_MENU_IN_GAME = EXPORTS_UI_EVENTS_MENU_IN_GAME,
} ui_menu_t;

typedef enum {
    UI_COVERAGE_HIDDEN = EXPORTS_UI_EVENTS_COVERAGE_HIDDEN,
    UI_COVERAGE_OVERLAY = EXPORTS_UI_EVENTS_COVERAGE_OVERLAY,
    UI_COVERAGE_FULL = EXPORTS_UI_EVENTS_COVERAGE_FULL,
} ui_coverage_t;

void ui_init(void);
void ui_shutdown(void);
void ui_open(ui_menu_t menu);
void ui_show_error(const char *message);

/* Without this hook, the ui is hidden. */
ui_coverage_t ui_current_coverage(void);

void ui_key(int key, bool down);
void ui_character(uint32_t character);
void ui_pointer(float x, float y);
void ui_draw(int time);
void ui_draw_connecting(int time);

/* Returns whether the ui knows the command. argv[0] is its name, and a NULL follows the last word. */
bool ui_console_command(int argc, const char **argv);

#endif
