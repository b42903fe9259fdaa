/* Running, jumping and crouching. The stock cgame predicts with the same numbers, so a player feels no lag.
 * There is no swimming: in water the cgame guesses wrong, and is corrected. */
#include <stdlib.h>

#include "game.h"

enum { LONGEST_STEP = 66, STEEPEST_PITCH = 16000, JUMP_INPUT = 10 };
enum { JUMP_SPEED = 270, STAIR = 18, STOP_SPEED = 100 };

static const float FRICTION = 6, GROUND_ACCELERATION = 10, AIR_ACCELERATION = 1, WALKABLE = 0.7f;

typedef state_player_state_t mover_t;

geometry_bounds_t movement_bounds(const mover_t *mover)
{
    return (geometry_bounds_t){ { -15, -15, -24 }, { 15, 15, mover->move_flags & MOVE_DUCKED ? 16 : 32 } };
}

static geometry_trace_t sweep(const mover_t *mover, vec3 by)
{
    geometry_sweep_t path = {
        .start = mover->origin,
        .end = add(mover->origin, by),
        .bounds = movement_bounds(mover),
        .mask = CONTENTS_SOLID | CONTENTS_PLAYER_CLIP | CONTENTS_BODY,
    };
    geometry_trace_t trace;

    level_cast(&path, &(geometry_entity_id_t){ mover->client }, &trace);
    return trace;
}

/* Takes a little more than all that goes into a surface, so that rounding cannot catch the player on it. */
static vec3 along(vec3 velocity, vec3 normal)
{
    return subtract(velocity, scale(normal, fminf(dot(velocity, normal), 0) * 1.001f));
}

static void add_event(mover_t *mover, int event)
{
    *(mover->event_sequence++ & 1 ? &mover->events.f1 : &mover->events.f0) = event;
}

/* Returns whether anything was in the way. */
static bool slide(mover_t *mover, float seconds)
{
    vec3 last_wall = { 0 };

    for (int walls = 0; walls < 4; walls++) {
        geometry_trace_t trace = sweep(mover, scale(mover->velocity, seconds));
        mover->origin = trace.end;
        if (trace.fraction == 1)
            return walls > 0;
        seconds *= 1 - trace.fraction;
        mover->velocity = along(mover->velocity, trace.normal);
        if (dot(mover->velocity, last_wall) < 0) {
            vec3 crease = unit(cross(trace.normal, last_wall));
            mover->velocity = scale(crease, dot(crease, mover->velocity));
        }
        last_wall = trace.normal;
    }
    mover->velocity = (vec3){ 0 };
    return true;
}

/* Slides, or goes over what is in the way if that ends on ground. */
static void travel(mover_t *mover, float seconds)
{
    mover_t climber = *mover;

    if (!slide(mover, seconds))
        return;
    float height = climber.origin.z;
    climber.origin = sweep(&climber, (vec3){ .z = STAIR }).end;
    float lift = climber.origin.z - height;
    slide(&climber, seconds);
    geometry_trace_t down = sweep(&climber, (vec3){ .z = -lift });
    if (!down.all_solid && down.fraction < 1 && down.normal.z >= WALKABLE) {
        mover->origin = down.end;
        mover->velocity = along(climber.velocity, down.normal);
    }
}

/* Returns the ground's normal, which is zero in the air. */
static vec3 find_ground(mover_t *mover)
{
    geometry_trace_t below = sweep(mover, (vec3){ .z = -0.25f });
    bool is_leaving = mover->velocity.z > 0 && dot(mover->velocity, below.normal) > 10;
    bool stands = below.entity.is_some && below.normal.z >= WALKABLE && !is_leaving;

    mover->ground_entity = stands ? below.entity.val : NO_ENTITY;
    return stands ? below.normal : (vec3){ 0 };
}

static void choose_stance(mover_t *mover, const state_user_command_t *input)
{
    bool was_ducked = mover->move_flags & MOVE_DUCKED;

    mover->move_flags &= ~MOVE_DUCKED;
    if (input->up < 0 || (was_ducked && sweep(mover, (vec3){ 0 }).all_solid))
        mover->move_flags |= MOVE_DUCKED;
    mover->view_height = mover->move_flags & MOVE_DUCKED ? 12 : 26;
}

static bool jumps(mover_t *mover, const state_user_command_t *input)
{
    if (input->up < JUMP_INPUT)
        mover->move_flags &= ~MOVE_JUMP_HELD;
    if (input->up < JUMP_INPUT || mover->move_flags & MOVE_JUMP_HELD || mover->ground_entity == NO_ENTITY)
        return false;
    mover->move_flags |= MOVE_JUMP_HELD;
    mover->velocity.z = JUMP_SPEED;
    add_event(mover, EVENT_JUMP);
    return true;
}

/* Only speed along the wished direction is capped; strafe jumping depends on that. */
static void accelerate(mover_t *mover, const state_user_command_t *input, vec3 ground, float seconds)
{
    bool stands = ground.z > 0;
    float yaw = mover->view_angles.y, up = stands && input->up > 0 ? 0 : input->up;
    vec3 keys = add(scale(heading(yaw), input->forward), scale(heading(yaw - 90), input->right));
    if (length(keys) == 0)
        return;

    float strongest = fmaxf(fmaxf(abs(input->forward), abs(input->right)), fabsf(up));
    float wished = mover->speed * strongest / 127 * length(keys) / length(raised(keys, up));
    if (stands && mover->move_flags & MOVE_DUCKED)
        wished = fminf(wished, mover->speed / 4.0f);
    vec3 direction = unit(subtract(keys, scale(ground, dot(keys, ground))));
    float push = (stands ? GROUND_ACCELERATION : AIR_ACCELERATION) * seconds * wished;
    float shortfall = fmaxf(wished - dot(mover->velocity, direction), 0);
    mover->velocity = add(mover->velocity, scale(direction, fminf(push, shortfall)));
}

static void walk(mover_t *mover, const state_user_command_t *input, vec3 ground, float seconds)
{
    float speed = hypotf(mover->velocity.x, mover->velocity.y);
    float left = speed - fmaxf(speed, STOP_SPEED) * FRICTION * seconds;

    mover->velocity = scale(mover->velocity, left > 0 ? left / speed : 0);
    accelerate(mover, input, ground, seconds);
    vec3 flat = subtract(mover->velocity, scale(ground, dot(mover->velocity, ground)));
    mover->velocity = scale(unit(flat), length(mover->velocity));
    travel(mover, seconds);
}

/* The move uses the mean speed of the step, so that a jump's height does not depend on the frame rate. */
static void fall(mover_t *mover, const state_user_command_t *input, float seconds)
{
    accelerate(mover, input, (vec3){ 0 }, seconds);
    mover->velocity.z -= mover->gravity * seconds / 2;
    travel(mover, seconds);
    mover->velocity.z -= mover->gravity * seconds / 2;
}

static void animate(mover_t *mover, const state_user_command_t *input, int milliseconds)
{
    bool is_ducked = mover->move_flags & MOVE_DUCKED;
    int phase = mover->bob_cycle;

    if (mover->ground_entity == NO_ENTITY) {
        mover->legs_anim = LEGS_JUMP;
    } else if (input->forward == 0 && input->right == 0) {
        mover->legs_anim = is_ducked ? LEGS_SQUAT : LEGS_IDLE;
        mover->bob_cycle = length(mover->velocity) < 5 ? 0 : phase;
    } else {
        mover->legs_anim = is_ducked ? LEGS_CRAWL : input->forward < 0 ? LEGS_BACK : LEGS_RUN;
        mover->bob_cycle = (int)(phase + milliseconds * (is_ducked ? 0.5f : 0.4f)) & 255;
        if (!is_ducked && (phase + 64) / 128 % 2 != (mover->bob_cycle + 64) / 128 % 2)
            add_event(mover, EVENT_FOOTSTEP);
    }
}

static void look(mover_t *mover, const state_user_command_t *input)
{
    int pitch = (int16_t)(input->angles.f0 + mover->delta_angles.f0);

    if (abs(pitch) > STEEPEST_PITCH) {
        pitch = pitch > 0 ? STEEPEST_PITCH : -STEEPEST_PITCH;
        mover->delta_angles.f0 = (pitch - input->angles.f0) & 0xffff;
    }
    mover->view_angles.x = pitch * 360.0f / 65536;
    mover->view_angles.y = (int16_t)(input->angles.f1 + mover->delta_angles.f1) * 360.0f / 65536;
}

void movement_run(mover_t *mover, const state_user_command_t *input)
{
    look(mover, input);
    if (mover->command_time < input->server_time - 1000)
        mover->command_time = input->server_time - 1000;
    while (mover->command_time < input->server_time) {
        int left = input->server_time - mover->command_time;
        int milliseconds = left < LONGEST_STEP ? left : LONGEST_STEP;
        mover->command_time += milliseconds;

        choose_stance(mover, input);
        vec3 ground = find_ground(mover);
        if (jumps(mover, input) || ground.z == 0)
            fall(mover, input, milliseconds / 1000.0f);
        else
            walk(mover, input, ground, milliseconds / 1000.0f);
        find_ground(mover);
        animate(mover, input, milliseconds);
        mover->velocity = rounded(mover->velocity);
    }
}
