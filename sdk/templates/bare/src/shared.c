#include "shared.h"

#include <math.h>

axes_t axes_of(geometry_vec3_t angles)
{
    float pitch = angles.x * M_PI / 180, yaw = angles.y * M_PI / 180;

    return (axes_t){
        .forward = { cosf(pitch) * cosf(yaw), cosf(pitch) * sinf(yaw), -sinf(pitch) },
        .left = { -sinf(yaw), cosf(yaw), 0 },
        .up = { sinf(pitch) * cosf(yaw), sinf(pitch) * sinf(yaw), cosf(pitch) },
    };
}
