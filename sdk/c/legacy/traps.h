/* SPDX-License-Identifier: MIT OR Apache-2.0 */

/* The few traps that the C library needs. Their numbers depend on the module. */
#ifndef HARENA_TRAPS_H
#define HARENA_TRAPS_H

#if defined(HARENA_GAME)
enum { TRAP_PRINT = 0, TRAP_ERROR = 1, TRAP_MILLISECONDS = 2, TRAP_REAL_TIME = 41 };
#elif defined(HARENA_CGAME)
enum { TRAP_PRINT = 0, TRAP_ERROR = 1, TRAP_MILLISECONDS = 2, TRAP_REAL_TIME = 70 };
#else
enum { TRAP_ERROR = 0, TRAP_PRINT = 1, TRAP_MILLISECONDS = 2, TRAP_REAL_TIME = 64 };
#endif

/* A variadic call passes the address of its remaining arguments, which is what the engine reads. */
__attribute__((import_module("env"), import_name("syscall"))) int harena_syscall(int number, ...);

#endif
