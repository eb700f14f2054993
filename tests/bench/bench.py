"""Times cvp beside its peers in one run, and prints how many times faster it is than each."""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

Command = list[str]

QEMU = (
    "qemu-system-riscv32 -M virt -bios none -display none -monitor none -serial stdio"
    " -cpu rv32,zbkb=true,f=false,d=false,h=false"
).split()


@dataclass(frozen=True)
class Row:
    """Commands that do the same job, so each must exit with 0 and print the same."""

    name: str
    commands: dict[str, Command]
    ratios: list[tuple[str, str]]  # (ours, peer)
    group: str = ""  # Rows of one group share geometric means.
    show_memory: bool = False
    show_clock_rate: bool = False


@dataclass(frozen=True, order=True)
class Sample:
    seconds: float
    peak_mib: float
    output: bytes


def all_rows(build: Path) -> list[Row]:
    folder = build / "tests/bench"

    def simulators(name: str) -> dict[str, Command]:
        image = str(folder / f"bench_{name}.elf")
        cvp = [str(build / "bin/cvp"), "run", image]
        return {
            "jit": cvp,
            "interp": [*cvp, "--engine", "interp"],
            "qemu": [*QEMU, "-kernel", image],
            "icount": [*QEMU, "-icount", "shift=0", "-kernel", image],
        }

    computing = [("jit", "qemu"), ("jit", "icount"), ("interp", "icount")]
    rows = [
        Row(
            name,
            simulators(name) | {"host": [str(folder / f"host_{name}")]},
            [*computing, ("jit", "host")],
            "computing",
        )
        for name in ("sorting", "indirect", "bytes", "muldiv", "flat")
    ]
    rows += [Row(name, simulators(name), computing, "computing") for name in ("user", "switching")]
    rows += [
        Row("polling", simulators("polling"), [("jit", "qemu")]),
        Row("traps", simulators("traps"), [("jit", "icount")]),
        Row("timer", simulators("timer"), [("jit", "icount")]),
        Row("empty", simulators("empty"), [("jit", "qemu")], show_memory=True),
        Row(
            "asleep",
            {"1 s each": simulators("sleeps")["jit"], "0.1 ms each": simulators("naps")["jit"]},
            [("1 s each", "0.1 ms each")],
        ),
    ]
    on_iss = simulators("softcore")["jit"]
    cpus = {cpu: [*on_iss, "--cpu", cpu] for cpu in ("rtl", "lockstep")}
    bare = {"bare loop": [str(folder / "bare_softcore"), on_iss[-1]]}
    pairs = [("rtl", "bare loop"), ("lockstep", "bare loop")]
    rows.append(Row("softcore", cpus | bare, pairs, show_clock_rate=True))
    return rows


def run_once(command: Command) -> Sample:
    start = time.perf_counter()
    with subprocess.Popen(
        command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as child:
        assert child.stdout is not None
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    seconds = time.perf_counter() - start
    if status != 0:
        sys.exit(f"bench: {' '.join(command)} failed:\n{output.decode(errors='replace')}")
    # A child inherits this script's own peak, so a figure near 12 MiB is only an upper bound.
    return Sample(seconds, usage.ru_maxrss / 1024, output)


def simulated_cycles(command: Command) -> int:
    with tempfile.TemporaryDirectory() as folder:
        stats = Path(folder) / "stats.json"
        run_once([*command, "--stats", str(stats)])
        return int(json.loads(stats.read_text())["cpu"]["cycles"])


def best_of(row: Row, runs: int) -> dict[str, Sample]:
    """Takes turns between the commands, so that a change in the host's load hits them all."""
    samples: dict[str, list[Sample]] = {name: [] for pair in row.ratios for name in pair}
    for _ in range(runs):
        for name, taken in samples.items():
            taken.append(run_once(row.commands[name]))
    outputs = {name: {sample.output for sample in taken} for name, taken in samples.items()}
    if len(set().union(*outputs.values())) != 1:
        sys.exit(f"bench: the results of {row.name} differ: {outputs}")
    return {name: min(taken) for name, taken in samples.items()}


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help="only rows whose name has this")
    parser.add_argument("--runs", type=int, default=3, help="take the best of so many (default 3)")
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    options = parser.parse_args()
    known = all_rows(options.build)
    rows = [row for row in known if any(word in row.name for word in options.rows or [""])]
    if not rows:
        parser.error("no such row; choose from " + ", ".join(row.name for row in known))
    if options.runs < 1:
        parser.error("--runs must be at least 1")

    groups: dict[tuple[str, str, str], list[float]] = {}
    print(f"{'row':<14}{'ours':<10}{'seconds':>8}  {'peer':<12}{'seconds':>8}{'speed':>9}")
    for row in rows:
        best = best_of(row, options.runs)
        for ours, peer in row.ratios:
            ratio = best[peer].seconds / best[ours].seconds
            memory = f"  peak {best[ours].peak_mib:.0f} MiB against {best[peer].peak_mib:.0f}"
            print(
                f"{row.name:<14}{ours:<10}{best[ours].seconds:8.3f}  {peer:<12}"
                f"{best[peer].seconds:8.3f}{ratio:8.2f}x{memory if row.show_memory else ''}",
                flush=True,
            )
            if row.show_clock_rate:
                rate = simulated_cycles(row.commands[ours]) / best[ours].seconds
                print(f"{row.name:<14}{ours:<10}{rate / 1e6:8.2f}  million cycles a second")
            if row.group:
                groups.setdefault((row.group, ours, peer), []).append(ratio)
    for (group, ours, peer), ratios in groups.items():
        mean = math.prod(ratios) ** (1 / len(ratios))
        print(
            f"{group}, {ours} against {peer}: {mean:.2f}x on the geometric mean of {len(ratios)},"
            f" {min(ratios):.2f}x at worst"
        )


if __name__ == "__main__":
    main()
