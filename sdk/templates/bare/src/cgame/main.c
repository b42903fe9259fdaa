/* What a player sees: the map, from where the latest snapshot says. Nothing is predicted or blended. */
#include <harena/cgame.h>
#include <math.h>
#include <string.h>

#include "shared.h"

/* Copied from the latest snapshot, since that lasts only for one hook. */
static struct {
    geometry_vec3_t origin, angles;
    uint8_t hidden_areas[32];
} seen;

static void take_snapshots(void)
{
    connection_snapshot_t snapshot;
    connection_list_server_command_t commands;

    while (connection_next_snapshot(&snapshot)) {
        seen.origin = snapshot.player.origin;
        seen.angles = snapshot.player.view_angles;
        for (size_t i = 0; i < sizeof seen.hidden_areas; i++)
            seen.hidden_areas[i] = i < snapshot.hidden_areas.len ? snapshot.hidden_areas.ptr[i] : 0;

        connection_server_commands(snapshot.command_sequence, &commands);
        for (size_t i = 0; i < commands.len; i++) {
            const harena_list_string_t *words = &commands.ptr[i].val.words;
            bool has_text = commands.ptr[i].tag == CONNECTION_SERVER_COMMAND_WORDS && words->len > 1;
            if (has_text && strcmp(harena_chars(&words->ptr[0]), "print") == 0)
                harena_log("%s", harena_chars(&words->ptr[1]));
        }
    }
}

void cgame_draw_frame(int time)
{
    graphics_vec2_t size;

    take_snapshots();
    graphics_screen_size(&size);

    axes_t axes = axes_of(seen.angles);
    graphics_view_t view = {
        .viewport = { .size = size },
        .fov = { 90, atan2f(size.y, size.x) * 360 / M_PI },
        .eye = { seen.origin, { axes.forward, axes.left, axes.up } },
        .time = time,
        .hidden_areas = { .is_some = true, .val = { seen.hidden_areas, sizeof seen.hidden_areas } },
    };
    graphics_draw_scene(&view, &(graphics_list_entity_t){ 0 }, &(graphics_list_polygon_t){ 0 },
                        &(graphics_list_light_t){ 0 });

    graphics_quad_t dot = { .rect = { { size.x / 2 - 2, size.y / 2 - 2 }, { 4, 4 } }, .color = 0xffffffff };
    graphics_draw_quads(&(graphics_list_quad_t){ &dot, 1 });
}
