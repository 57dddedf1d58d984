"""CPU seconds per rule on EMD's Artificial Anasazi example: under EMD itself, and here.

EMD draws the rules and runs each once, as the example's script sets it up. The same rules then run once here,
with the same parameters. Each side's first rule warms it up and is left out.
"""

import json
import shutil
import statistics
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import evolution
from scripts.benchmarks.anasazi import MODEL
from scripts.benchmarks.measure import Row, cpu_seconds

# Runs in EMD's own Python, in a copy of the example. The Java server is a child process.
_UNDER_EMD = """
import json, os, random, runpy, sys, psutil
count = int(sys.argv.pop())
emd = runpy.run_path("run_emd.py")["emd"]
from EvolutionaryModelDiscovery import exit_handler
from EvolutionaryModelDiscovery.ABMEvaluator import evaluate
me = psutil.Process()
def cpu():
    return sum(sum(each.cpu_times()[:2]) for each in [me, *me.children(True)])
random.seed(1)
rows = []
try:
    for _ in range(count):
        tree, began = emd.gp._toolbox.individual(), cpu()
        rows.append([evaluate(tree).Rule, cpu() - began])
    with open("timings.json", "w") as file:
        json.dump({"rows": rows, "setup": emd.model_init_data["setup_commands"]}, file)
finally:
    for child in me.children(True):
        child.kill()
    exit_handler()
os._exit(0)
"""


def rows(checkout: Path, python: str, netlogo: str, rules: int = 6) -> Iterator[Row]:
    """`python` has EMD installed, and `netlogo` is what EMD takes as its `netlogo_path`."""
    with TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(checkout / MODEL.parent, Path(scratch, "example")))
        command = [python, "-c", _UNDER_EMD, netlogo, str(rules + 1)]
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        drawn = json.loads((folder / "timings.json").read_text())
        study = evolution.Study(
            model=folder / MODEL.name,
            setup=drawn["setup"],
            ticks=550,
            reporters=["L2-error"],
            measure="end",
            objective=lambda results: results.iloc[-1, 0],
            goal="minimize",
        )
        with evolution.Evaluator(study, "native") as evaluator:
            times = [
                (cpu_seconds(partial(evaluator.score, rule, replicates=1)), seconds)
                for rule, seconds in drawn["rows"]
            ][1:]
    for number, (ours, theirs) in enumerate(times, 1):
        yield Row(f"Rule {number}", ours, "EMD", theirs)
    ours, theirs = map(statistics.mean, zip(*times, strict=True))
    yield Row(f"**Mean of {rules}**", ours, "EMD", theirs)
