/* SPDX-License-Identifier: MIT OR Apache-2.0 */

/* Text on its way to and from the engine, and the C library's way there. */
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "../libc/host.h"
#include "sdk.h"

/* The length of the UTF-8 character at `at`, or 0 if there is none. */
static size_t character_length(const uint8_t *at, size_t left)
{
    static const uint32_t lowest[] = { 0, 0, 0x80, 0x800, 0x10000 };
    size_t length = __builtin_clz(~((uint32_t)*at << 24));

    if (length == 0)
        return 1;
    if (length == 1 || length > 4 || length > left)
        return 0;
    uint32_t code = *at & 0x7f >> length;
    for (size_t i = 1; i < length; i++) {
        if (at[i] >> 6 != 2)
            return 0;
        code = code << 6 | (at[i] & 0x3f);
    }
    bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= lowest[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

harena_string_t *harena_string(const char *bytes, size_t length)
{
    const uint8_t *at = (const uint8_t *)bytes, *end = at + length;
    harena_string_t *string = harena_scratch(sizeof *string + 2 * length + 1);

    string->ptr = (uint8_t *)(string + 1);
    while (at < end) {
        size_t whole = character_length(at, end - at);
        if (whole) {
            memcpy(string->ptr + string->len, at, whole);
            string->len += whole;
            at += whole;
        } else {
            string->ptr[string->len++] = 0xc0 | *at >> 6;
            string->ptr[string->len++] = 0x80 | (*at++ & 0x3f);
        }
    }
    return string;
}

harena_string_t *harena_vtext(const char *format, va_list arguments)
{
    va_list again;

    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    if (length < 0)
        harena_fail("cannot format \"%s\"", format);
    char *bytes = harena_scratch((size_t)length + 1);
    vsnprintf(bytes, (size_t)length + 1, format, arguments);
    return harena_string(bytes, length);
}

harena_string_t *harena_text(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    harena_string_t *text = harena_vtext(format, arguments);
    va_end(arguments);
    return text;
}

void harena_log(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    harena_string_t *line = harena_vtext(format, arguments);
    va_end(arguments);
    fflush(stdout);
    /* The newline takes the place of the closing zero. */
    line->ptr[line->len++] = '\n';
    system_print(line);
}

const char *harena_info(const char *info, const char *key)
{
    for (info += *info == '\\'; *info;) {
        size_t key_length = strcspn(info, "\\");
        const char *value = info + key_length + (info[key_length] != '\0');
        size_t length = strcspn(value, "\\");
        if (key_length == strlen(key) && strncasecmp(info, key, key_length) == 0)
            return memcpy(harena_scratch(length + 1), value, length);
        info = value + length + (value[length] != '\0');
    }
    return "";
}

const char **harena_words(const harena_list_string_t *words)
{
    const char **argv = harena_scratch((words->len + 2) * sizeof *argv);

    argv[0] = "";
    for (size_t i = 0; i < words->len; i++)
        argv[i] = harena_chars(&words->ptr[i]);
    return argv;
}

void harena_host_print(const char *bytes, size_t length)
{
    if (length > 0)
        system_print(harena_string(bytes, length));
}

void harena_host_fail(const char *message)
{
    fflush(stdout);
    system_fail(harena_string(message, strlen(message)));
}

int32_t harena_host_milliseconds(void)
{
    return system_milliseconds();
}

int64_t harena_host_unix_time(void)
{
    system_date_time_t now;

    system_local_time(&now);
    return now.unix;
}
