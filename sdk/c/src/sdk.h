/* SPDX-License-Identifier: MIT OR Apache-2.0 */

/* What the SDK's own files share. */
#ifndef HARENA_SDK_H
#define HARENA_SDK_H

#include <stdarg.h>

#include <harena/common.h>

/* What a mod gets for a hook that it does not define. */
#define DEFAULT __attribute__((weak))

/* Opens each export. Scratch memory is released after it returns, once the engine has read the result. */
#define ENTER() __attribute__((cleanup(harena_leave), unused)) bool entered = harena_enter()
bool harena_enter(void);
void harena_leave(bool *entered);

/* A copy in scratch memory that is sure to be UTF-8, since anything else would trap. */
harena_string_t *harena_string(const char *bytes, size_t length);

/* As harena_text. */
harena_string_t *harena_vtext(const char *format, va_list arguments);

/* The words of a command as C strings, with a NULL after them. */
const char **harena_words(const harena_list_string_t *words);

void harena_refresh_cvars(void);

#endif
