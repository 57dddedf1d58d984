"""The netlogo engine's memory over many rules: `python -m scripts.benchmarks.java_memory`."""

import gc
import time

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
    watch_memory()
