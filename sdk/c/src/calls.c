/* SPDX-License-Identifier: MIT OR Apache-2.0 */

/* What happens around each call from the engine, and the scratch memory that lasts for one. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sdk.h"

void __wasm_call_ctors(void);

typedef struct block {
    struct block *earlier;
    max_align_t bytes[];
} block_t;

static block_t *latest;

/* The engine stores a call's arguments before the call starts, and reads its result after it ends. So the
 * blocks of one call are released only when the first block of a later one is asked for. */
static bool call_has_ended;

static void release(void)
{
    while (call_has_ended && latest) {
        block_t *earlier = latest->earlier;
        free(latest);
        latest = earlier;
    }
    call_has_ended = false;
}

bool harena_enter(void)
{
    static bool started;

    release();
    if (!started) {
        started = true;
        __wasm_call_ctors();
    }
    harena_refresh_cvars();
    return true;
}

void harena_leave(bool *entered)
{
    fflush(stdout);
    call_has_ended = true;
}

void *harena_scratch(size_t size)
{
    release();
    block_t *block = size < SIZE_MAX - sizeof *block ? calloc(1, sizeof *block + size) : NULL;
    if (!block)
        abort();
    block->earlier = latest;
    latest = block;
    return block->bytes;
}

/* Where the engine stores strings and lists. The spare byte ends a string. */
__attribute__((export_name("cabi_realloc")))
void *cabi_realloc(void *old, size_t old_size, size_t alignment, size_t size)
{
    void *bytes = harena_scratch(size < SIZE_MAX ? size + 1 : size);

    return old ? memcpy(bytes, old, old_size < size ? old_size : size) : bytes;
}

/* The generated bindings call this in place of free. */
void harena_leave_be(void *bytes)
{
}
