"""What a call from Python costs beside pyNetLogo's, and whether memory stays flat over many rules.

Run as `python -m scripts.benchmarks.bridge [calls] [memory]`. `memory` takes minutes, and is not run unless
it is named. Times are CPU time of the whole process, so they include Java's threads.
"""

import gc
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

import pybridge
from pybridge.language.model import model_from_code

CODE = """
turtles-own [ wealth ]
to setup clear-all create-turtles 5 [ set wealth who ] reset-ticks end
to go ask turtles [ set wealth gain ] tick end
to-report gain
  ; @EMD @EvolveNextLine @return-type=number
  report wealth
end
"""
REPORTERS = ("ticks", "[(list who wealth)] of turtles", "[pcolor] of patches")


def microseconds(call: Callable[[], object], seconds: float = 1.0) -> float:
    """The quickest of three batches, since Java compiles the code during the first."""
    best = float("inf")
    for _ in range(3):
        start, count = time.process_time(), 0
        while (elapsed := time.process_time() - start) < seconds:
            for _ in range(20):
                call()
            count += 20
        best = min(best, 1e6 * elapsed / count)
    return best


def time_calls() -> None:
    from pynetlogo import NetLogoLink

    from pybridge.engines.netlogo.installation import find_installation

    model = model_from_code(CODE)
    worlds = [pybridge.load(model, engine) for engine in ("netlogo", "native")]
    link = NetLogoLink(netlogo_home=str(find_installation().home), jvm_path="already running")
    with TemporaryDirectory() as folder:
        path = Path(folder, "model.nlogo")
        path.write_text(model.text, encoding="utf-8")
        link.load_model(str(path))
    print(f"{'Microseconds for report':34}{'pyNetLogo':>10}{'netlogo':>10}{'native':>10}")
    for driver in (link, *worlds):
        driver.command("setup")
    for code in REPORTERS:
        times = [microseconds(partial(driver.report, code)) for driver in (link, *worlds)]
        print(f"{code:34}" + "".join(f"{each:10.1f}" for each in times))


def watch_memory(rules: int = 10_000) -> None:
    """Each rule is new, is run, and is measured by a new reporter. Every tenth fails."""
    import jpype

    process = psutil.Process()
    with pybridge.load(model_from_code(CODE), "netlogo") as world:
        classes = jpype.JClass("java.lang.management.ManagementFactory").getClassLoadingMXBean()
        print(f"{'Rules':>8}{'Resident MB':>13}{'Java classes':>14}{'CPU ms a rule':>15}")
        start = time.process_time()
        for number in range(1, rules + 1):
            world.set_rule(f"report sum map [x -> x * {number} / (count turtles * {number % 10})] (range 3)")
            try:
                world.command("setup go")
                world.report(f"{number} + sum [wealth] of turtles")
            except pybridge.RunError:
                assert number % 10 == 0
            if number % (rules // 10) == 0:
                each = 1e4 * (time.process_time() - start) / rules
                resident = process.memory_info().rss / 1e6
                gc.collect()
                jpype.JClass("java.lang.System").gc()
                print(f"{number:8}{resident:13.0f}{classes.getLoadedClassCount():14}{each:15.1f}", flush=True)
                start = time.process_time()


if __name__ == "__main__":
    parts: dict[str, Callable[[], None]] = {"calls": time_calls, "memory": watch_memory}
    for name in sys.argv[1:] or ["calls"]:
        parts[name]()
