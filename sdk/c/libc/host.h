/* SPDX-License-Identifier: MIT OR Apache-2.0 */

/* What the C library needs of the engine. The SDK and the legacy interface each provide it. */
#ifndef HARENA_HOST_H
#define HARENA_HOST_H

#include <stddef.h>
#include <stdint.h>

void harena_host_print(const char *bytes, size_t length);
void harena_host_fail(const char *message);
int32_t harena_host_milliseconds(void);
int64_t harena_host_unix_time(void);

/* Stops the module, with a message made as by printf. */
__attribute__((noreturn, format(printf, 1, 2))) void harena_fail(const char *format, ...);

#endif
