"""Runs commands for the benchmark scripts, and measures them."""
import dataclasses
import os
import pathlib
import shlex
import statistics
import subprocess
import tempfile
import time

ROOT = pathlib.Path(__file__).resolve().parent.parent
KTOUR = shlex.quote(os.environ.get("KTOUR", str(ROOT / "run")))
BASELINE = shlex.quote(os.environ.get("KTOUR_BASELINE", "ktour"))


@dataclasses.dataclass
class Run:
    seconds: float
    mebibytes: float
    out: str
    log: str


def run(command, statuses=(0,)):
    """Runs a bash command line. The memory is that of its largest process."""
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as log:
        start = time.perf_counter()
        process = subprocess.Popen(["bash", "-c", command], stdout=out, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        log.seek(0)
        if process.returncode not in statuses:
            raise SystemExit(f"{command} failed:\n{log.read()}")
        return Run(seconds, usage.ru_maxrss / 1024, out.read().strip(), log.read())


def ktour(arguments, statuses=(0,)):
    return run(f"{KTOUR} {arguments}", statuses)


def in_turn(commands, rounds):
    """Each command's runs. They alternate, so that a drifting machine treats all alike."""
    ktour("--version")  # builds it, if need be, before any clock runs
    return list(zip(*[[run(command) for command in commands] for _ in range(rounds)]))


def median_seconds(runs):
    return statistics.median(one.seconds for one in runs)


def median_ratio(slow, fast):
    return statistics.median(a.seconds / b.seconds for a, b in zip(slow, fast))
