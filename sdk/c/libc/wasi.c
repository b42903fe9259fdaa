/* SPDX-License-Identifier: MIT OR Apache-2.0 */

/* Defines what wasi-libc would import. The system it describes has a console and clocks, and no files,
 * sockets, arguments or environment. */
#include <stdint.h>
#include <wasi/api.h>

#include "host.h"

#define WASI(name) __imported_wasi_snapshot_preview1_##name

static int is_console(int descriptor)
{
    return descriptor == 1 || descriptor == 2;
}

int WASI(fd_write)(int descriptor, const __wasi_ciovec_t *parts, int count, size_t *written)
{
    if (!is_console(descriptor))
        return __WASI_ERRNO_BADF;
    *written = 0;
    for (int i = 0; i < count; i++) {
        harena_host_print((const char *)parts[i].buf, parts[i].buf_len);
        *written += parts[i].buf_len;
    }
    return 0;
}

/* Describes a terminal, so that stdout is flushed at each line. */
int WASI(fd_fdstat_get)(int descriptor, __wasi_fdstat_t *status)
{
    if (!is_console(descriptor))
        return __WASI_ERRNO_BADF;
    *status = (__wasi_fdstat_t){
        .fs_filetype = __WASI_FILETYPE_CHARACTER_DEVICE,
        .fs_rights_base = __WASI_RIGHTS_FD_WRITE,
    };
    return 0;
}

_Noreturn void WASI(proc_exit)(int status)
{
    harena_fail("exit(%d) was called", status);
}

int WASI(clock_time_get)(int clock, int64_t precision, uint64_t *nanoseconds)
{
    if (clock == __WASI_CLOCKID_REALTIME)
        *nanoseconds = harena_host_unix_time() * UINT64_C(1000000000);
    else
        *nanoseconds = (uint32_t)harena_host_milliseconds() * UINT64_C(1000000);
    return 0;
}

int WASI(environ_sizes_get)(size_t *count, size_t *bytes)
{
    *count = *bytes = 0;
    return 0;
}

int WASI(args_sizes_get)(size_t *count, size_t *bytes)
{
    *count = *bytes = 0;
    return 0;
}

#pragma clang diagnostic ignored "-Wc2x-extensions"
#define ANSWER(error, name, parameters) \
    int WASI(name) parameters { return __WASI_ERRNO_##error; }

ANSWER(SUCCESS, args_get, (int, int))
ANSWER(SUCCESS, environ_get, (int, int))
ANSWER(SUCCESS, sched_yield, (void))
ANSWER(NOSYS, clock_res_get, (int, int))
ANSWER(NOSYS, poll_oneoff, (int, int, int, int))
ANSWER(NOSYS, random_get, (int, int))
ANSWER(BADF, fd_advise, (int, int64_t, int64_t, int))
ANSWER(BADF, fd_allocate, (int, int64_t, int64_t))
ANSWER(BADF, fd_close, (int))
ANSWER(BADF, fd_datasync, (int))
ANSWER(BADF, fd_fdstat_set_flags, (int, int))
ANSWER(BADF, fd_fdstat_set_rights, (int, int64_t, int64_t))
ANSWER(BADF, fd_filestat_get, (int, int))
ANSWER(BADF, fd_filestat_set_size, (int, int64_t))
ANSWER(BADF, fd_filestat_set_times, (int, int64_t, int64_t, int))
ANSWER(BADF, fd_pread, (int, int, int, int64_t, int))
ANSWER(BADF, fd_prestat_dir_name, (int, int, int))
ANSWER(BADF, fd_prestat_get, (int, int))
ANSWER(BADF, fd_pwrite, (int, int, int, int64_t, int))
ANSWER(BADF, fd_read, (int, int, int, int))
ANSWER(BADF, fd_readdir, (int, int, int, int64_t, int))
ANSWER(BADF, fd_renumber, (int, int))
ANSWER(BADF, fd_seek, (int, int64_t, int, int))
ANSWER(BADF, fd_sync, (int))
ANSWER(BADF, fd_tell, (int, int))
ANSWER(BADF, path_create_directory, (int, int, int))
ANSWER(BADF, path_filestat_get, (int, int, int, int, int))
ANSWER(BADF, path_filestat_set_times, (int, int, int, int, int64_t, int64_t, int))
ANSWER(BADF, path_link, (int, int, int, int, int, int, int))
ANSWER(BADF, path_open, (int, int, int, int, int, int64_t, int64_t, int, int))
ANSWER(BADF, path_readlink, (int, int, int, int, int, int))
ANSWER(BADF, path_remove_directory, (int, int, int))
ANSWER(BADF, path_rename, (int, int, int, int, int, int))
ANSWER(BADF, path_symlink, (int, int, int, int, int))
ANSWER(BADF, path_unlink_file, (int, int, int))
ANSWER(BADF, sock_accept, (int, int, int))
ANSWER(BADF, sock_recv, (int, int, int, int, int, int))
ANSWER(BADF, sock_send, (int, int, int, int, int))
ANSWER(BADF, sock_shutdown, (int, int))
