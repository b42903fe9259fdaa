"""Sends commands with aio-q3-rcon, and prints the answers. Arguments: the port, the password, the commands."""

import asyncio
import sys

from aioq3rcon import Client, IncorrectPasswordError


async def main(port, password, *commands):
    # It takes a pause for the end of an answer, so on a busy machine it must be patient.
    try:
        async with Client("127.0.0.1", int(port), password, timeout=60, fragment_read_timeout=2) as client:
            for command in commands:
                print(await client.send_command(command, interpret=True))
    except IncorrectPasswordError:
        print("The password is wrong.")


asyncio.run(main(*sys.argv[1:]))
