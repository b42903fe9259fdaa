/* SPDX-License-Identifier: MIT OR Apache-2.0 */

/* Stands before wasi-libc's header, to give the range of the rand() in libc.c. */
#include_next <stdlib.h>

#undef RAND_MAX
#define RAND_MAX 0x7fff
