/* Arithmetic on the engine's vectors. */
#ifndef VECTOR_H
#define VECTOR_H

#include <harena/game.h>
#include <math.h>

typedef geometry_vec3_t vec3;

static inline vec3 add(vec3 a, vec3 b) { return (vec3){ a.x + b.x, a.y + b.y, a.z + b.z }; }
static inline vec3 scale(vec3 a, float by) { return (vec3){ a.x * by, a.y * by, a.z * by }; }
static inline vec3 subtract(vec3 a, vec3 b) { return add(a, scale(b, -1)); }
static inline vec3 raised(vec3 a, float by) { return (vec3){ a.x, a.y, a.z + by }; }
static inline vec3 rounded(vec3 a) { return (vec3){ rintf(a.x), rintf(a.y), rintf(a.z) }; }
static inline float dot(vec3 a, vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline float length(vec3 a) { return sqrtf(dot(a, a)); }
static inline vec3 unit(vec3 a) { return length(a) > 0 ? scale(a, 1 / length(a)) : a; }

static inline vec3 cross(vec3 a, vec3 b)
{
    return (vec3){ a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x };
}

/* The level direction of a yaw in degrees. */
static inline vec3 heading(float yaw)
{
    return (vec3){ cosf(yaw * M_PI / 180), sinf(yaw * M_PI / 180), 0 };
}

#endif
