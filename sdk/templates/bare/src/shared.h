/* Files in src/ that are in no module's folder are built into every module. */
#ifndef SHARED_H
#define SHARED_H

#include <harena/common.h>

/* Forward, left and up, for a pitch and a yaw in degrees. */
typedef struct {
    geometry_vec3_t forward, left, up;
} axes_t;

axes_t axes_of(geometry_vec3_t angles);

#endif
