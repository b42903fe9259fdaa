#!/usr/bin/env python3
"""Measures Harena and any other engines beside ioquake3, and prints one table.

`cargo xtask bench peers` builds Harena and runs this. It stands on the comparison tools in `../shared`.
"""

from __future__ import annotations

import argparse
import re
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

SHARED = Path(__file__).resolve().parents[3] / "shared"
sys.dont_write_bytecode = True
sys.path.insert(0, str(SHARED / "peers"))

import engines  # noqa: E402

LAUNCHES = 5
PATIENCE = 120
NATIVE_FLAGS = "-std=c89 -O2 -fwrapv -ffp-contract=off -fno-strict-aliasing -shared -fPIC -fvisibility=hidden"


@dataclass(frozen=True)
class Contender:
    name: str
    server: str
    client: str
    is_harena: bool = False


@dataclass(frozen=True)
class Setting:
    target: Path
    scratch: Path
    seconds: int


class Failure(Exception):
    """An engine gave no figure."""


Rows = dict[str, str]


def tool(name: str, *arguments: object) -> str:
    """What one of the comparison tools prints. A missed bound is no failure here."""
    command = [sys.executable, "-B", SHARED / name, *map(str, arguments)]
    output = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True).stdout
    print(output, end="", file=sys.stderr)
    return output


def find(pattern: str, text: str) -> re.Match[str]:
    if match := re.search(pattern, text):
        return match
    raise Failure(text.strip().rpartition("\n")[2])


def packed_mod(folder: Path, bytecode: Path) -> Path:
    """A mod of one game module, in a pak because Quake3e takes no other."""
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(folder / "pak0.pk3", "w") as pak:
        pak.write(bytecode, "vm/qagame.qvm")
    return folder


def kernels(server: str, mod: Path, *more: str) -> tuple[float, float]:
    """The time of all the probe's kernels and of its traces, as shares of ioquake3's."""
    output = tool("probes/compare", "--engine", server, "--engine-mod", mod, *more, "bench")
    traces = find(r"traces +(\d+) +(\d+)", output)
    return float(find(r"(\d+) of \1 checksums agree; the engine takes ([\d.]+)", output)[2]), int(traces[2]) / int(traces[1])


def bytecode(who: Contender, setting: Setting) -> Rows:
    mod = packed_mod(setting.scratch / "probe", SHARED / "probes/probe/vm/qagame.qvm")
    whole, traces = kernels(who.server, mod)
    return {"QVM code, speed": f"{1 / whole:.1f}x", "Traces, speed": f"{1 / traces:.1f}x"}


def c_code(who: Contender, setting: Setting) -> Rows:
    if not who.is_harena:
        return {}
    source, wasm, native = SHARED / "probes/src", setting.scratch / "wasm", setting.scratch / "native"
    native.mkdir()
    subprocess.run([Path(who.server).with_name("harena-mod"), "build", source, "-o", wasm], check=True, stdout=sys.stderr)
    subprocess.run(["clang-19", *NATIVE_FLAGS.split(), *source.glob("*.c"), "-o", native / "qagamex86_64.so"], check=True)
    share = kernels(who.server, wasm)[0] / kernels(engines.REFERENCE_SERVER, native, "--engine-args=+set vm_game 0")[0]
    return {"C mod as wasm, time beside native code": f"{share:.2f}x"}


def load(who: Contender, setting: Setting, what: str, *more: object) -> Rows:
    output = tool("peers/server-load", "--engine", who.server, "--seconds", setting.seconds, *more)
    speed, memory = find(r"speed x([\d.]+), memory x([\d.]+)", output).groups()
    return {f"{what}, speed": f"{speed}x", f"{what}, memory": f"{memory}x"}


def stock_server(who: Contender, setting: Setting) -> Rows:
    return load(who, setting, "Server with the stock game and 32 bots")


def bytecode_server(who: Contender, setting: Setting) -> Rows:
    mod = packed_mod(setting.scratch / "quake3", setting.target / "quake3-qvm/qagame.qvm")
    # That game has no memory for 32.
    return load(who, setting, "Server with Quake III's QVM and 20 bots", "--bots", 20, "--mod", mod, "--oracle-mod", mod)


def processor_seconds(server: engines.Engine) -> float:
    """Finer than the ticks that `cpu_seconds` counts, of which an empty server uses next to none."""
    assert server.process is not None
    if not server.running():
        raise Failure(server.last_words())
    threads = Path(f"/proc/{server.process.pid}/task").glob("*/schedstat")
    return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9


def empty_server(who: Contender, setting: Setting) -> Rows:
    with engines.engine(engines.REFERENCE_SERVER) as oracle, engines.engine(who.server) as ours:
        for server in (oracle, ours):
            server.start({"dedicated": 1, "net_enabled": 1, "net_port": engines.free_port()}, {}, ["map oasago2"])
        marks = []
        for pause in (20, setting.seconds):
            time.sleep(pause)
            marks.append([processor_seconds(server) for server in (oracle, ours)])
    theirs, mine = (after - before for before, after in zip(*marks))
    print(f"empty server: {mine:.3f} s of processor time to {theirs:.3f}", file=sys.stderr)
    return {"Empty server, processor time": f"{mine / theirs:.2f}x"}


def demo(who: Contender, what: str, *more: str) -> Rows:
    rate, speed = find(r"([\d.]+) fps to [\d.]+, speed x([\d.]+)", tool("peers/timedemo", "--engine", who.client, *more)).groups()
    return {what: f"{speed}x ({rate} fps)"}


def front_end(who: Contender, _: Setting) -> Rows:
    return demo(who, "Client up to the back end, speed", "--set", "r_skipBackEnd=1")


def whole_client(who: Contender, _: Setting) -> Rows:
    return demo(who, "Whole client, speed")


def seconds_to_picture(program: str) -> float:
    with engines.engine(program) as client:
        picture, began = client.game / "screenshots/first.tga", time.monotonic()
        client.start({}, {**engines.WINDOW, "sv_pure": 0, "activeAction": "screenshot first"}, ["map oa_dm1"])
        while not picture.exists():
            if not client.running() or time.monotonic() - began > PATIENCE:
                raise Failure(client.last_words())
            time.sleep(0.005)
        return time.monotonic() - began


def launch(who: Contender, _: Setting) -> Rows:
    with engines.display():
        rounds = [[seconds_to_picture(it) for it in (engines.REFERENCE_CLIENT, who.client)] for _ in range(1 + LAUNCHES)]
    theirs, mine = map(statistics.median, zip(*rounds[1:]))
    print(f"launch: {mine:.2f} s to {theirs:.2f}", file=sys.stderr)
    return {"Launch to the first frame in a map, time": f"{mine / theirs:.2f}x ({mine:.2f} s)"}


def pacing(who: Contender, _: Setting) -> Rows:
    if not who.is_harena:
        return {}
    settings = {**engines.WINDOW, "r_skipBackEnd": 1, "timedemo": 1, "nextdemo": "quit"}
    with engines.display(), engines.engine(who.client) as client:
        client.start({}, settings, ["demo demo088-test1"])
        client.finish(PATIENCE)
        median, worst = map(float, find(r"median ([\d.]+) ms, .*worst ([\d.]+) ms", client.console()).groups())
    return {"Worst frame beside its own median": f"{worst / median:.1f}x ({worst:.2f} ms)"}


MEASURES: dict[str, Callable[[Contender, Setting], Rows]] = {
    "qvm": bytecode,
    "c": c_code,
    "server": stock_server,
    "qvm-server": bytecode_server,
    "empty": empty_server,
    "front-end": front_end,
    "client": whole_client,
    "launch": launch,
    "pacing": pacing,
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="cargo xtask bench peers", description=__doc__)
    parser.add_argument("--target", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--peer", nargs=3, action="append", default=[], metavar=("NAME", "SERVER", "CLIENT"), help="another engine's programs")
    parser.add_argument("--only", nargs="+", choices=MEASURES, default=list(MEASURES))
    parser.add_argument("--seconds", type=int, default=60, help="how long a server is watched")
    options = parser.parse_args()

    server, client = (str(options.target / "release" / name) for name in ("harena-server", "harena"))
    contenders = [Contender("Harena", server, client, is_harena=True), *(Contender(*it) for it in options.peer)]
    table: dict[str, dict[str, str]] = {}
    failures = []
    with tempfile.TemporaryDirectory() as scratch:
        setting = Setting(options.target, Path(scratch), options.seconds)
        for name in options.only:
            for who in contenders:
                try:
                    for row, figure in MEASURES[name](who, setting).items():
                        table.setdefault(row, {})[who.name] = figure
                except (Failure, OSError, subprocess.CalledProcessError) as failure:
                    failures.append(f"{who.name} gave no figure for {name}: {failure}")

    print("\n| Beside ioquake3 | " + " | ".join(who.name for who in contenders) + " |")
    print("|---" * (1 + len(contenders)) + "|")
    for row, figures in table.items():
        print(f"| {row} | " + " | ".join(figures.get(who.name, "") for who in contenders) + " |")
    print(*failures, sep="\n")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
