/* SPDX-License-Identifier: MIT OR Apache-2.0 */

/* Included before a mod's *_syscalls.c. C widens a float to a double in a variadic call, which moves every
 * later argument; some trap wrappers overlook that. This makes each argument one word, as in bytecode, and
 * the missing ones zero. */
#ifndef HARENA_WORDS_H
#define HARENA_WORDS_H

#define HARENA_BITS(x) __builtin_bit_cast(int, (float)_Generic((x), float: (x), double: (x), default: 0))
#define HARENA_WORD(x) _Generic((x), float: HARENA_BITS(x), double: HARENA_BITS(x), default: (x))
#define HARENA_FIVE(a, b, c, d, e) \
    HARENA_WORD(a), HARENA_WORD(b), HARENA_WORD(c), HARENA_WORD(d), HARENA_WORD(e)
#define HARENA_WORDS(number, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, ...) \
    number, HARENA_FIVE(a, b, c, d, e), HARENA_FIVE(f, g, h, i, j), HARENA_FIVE(k, l, m, n, o)

#define syscall(...) syscall(HARENA_WORDS(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0))

#endif
