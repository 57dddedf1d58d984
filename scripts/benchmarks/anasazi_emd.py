"""CPU seconds per rule on EMD's Artificial Anasazi example: under EMD itself, and here.

    python -m scripts.benchmarks.anasazi_emd EXAMPLE_FOLDER EMD_PYTHON NETLOGO_FOLDER

EMD draws the rules and runs each once, as the example's script sets it up. The same rules then run once here,
with the same parameters. Each side's first rule warms it up and is left out.
"""

import argparse
import json
import shutil
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import evolution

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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("example", type=Path, help="EMD's examples/ArtificialAnasazi")
    parser.add_argument("python", help="a Python in which EMD is installed")
    parser.add_argument("netlogo", help="EMD's netlogo_path")
    parser.add_argument("--rules", type=int, default=8)
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(options.example, Path(scratch, "example")))
        command = [options.python, "-c", _UNDER_EMD, options.netlogo, str(options.rules + 1)]
        subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        theirs = json.loads((folder / "timings.json").read_text())
        study = evolution.Study(
            model=folder / "Artificial Anasazi Ver 6.nlogo",
            setup=theirs["setup"],
            ticks=550,
            reporters=["L2-error"],
            measure="end",
            objective=lambda results: results.iloc[-1, 0],
            goal="minimize",
        )
        rows = []
        with evolution.Evaluator(study) as evaluator:
            print(evaluator.world.describe_engine())
            for rule, seconds in theirs["rows"]:
                began = time.process_time()
                score = evaluator.score(rule, replicates=1)
                rows.append((seconds, time.process_time() - began, score.size))
    print("   EMD   here  nodes")
    for row in rows[1:]:
        print("{:6.2f} {:6.2f} {:6}".format(*row))
    emd, here = (sum(row[side] for row in rows[1:]) / options.rules for side in (0, 1))
    print(f"{emd:6.2f} {here:6.2f}  mean CPU seconds per rule: {emd / here:.1f} times less")


if __name__ == "__main__":
    main()
