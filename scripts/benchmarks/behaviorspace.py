"""A parameter sweep from start to exit: a script of ours beside NetLogo headless with BehaviorSpace."""

import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from pybridge.engines.netlogo.installation import find_installation
from pybridge.engines.netlogo.java import find_java, java_options
from pybridge.shipped import find_model
from scripts.benchmarks.measure import Row, engines, run_process

EXPERIMENT = """<experiments><experiment name="sweep" repetitions="{runs}" runMetricsEveryStep="true">
<setup>setup</setup><go>go</go><timeLimit steps="75"/><metric>gini-investment</metric>
<enumeratedValueSet variable="alpha"><value value="0.5"/><value value="1"/></enumeratedValueSet>
</experiment></experiments>"""
SCRIPT = """
import pandas, pybridge
with pybridge.load({model!r}, {engine!r}) as world:
    tables = []
    for alpha in (0.5, 1):
        world.set_parameters(dict(alpha=alpha))
        tables += [world.run(ticks=75, reporters="gini-investment", seed=seed) for seed in range({runs})]
pandas.concat(tables).to_csv("ours.csv")
"""


def rows() -> Iterator[Row]:
    """The irrigation model with its view drawn, which is mostly work on patches. One thread each."""
    installation, model = find_installation(), str(find_model("irrigation").path)
    java = [find_java(installation).home / "bin" / "java", *java_options(installation, gui=False)]
    headless = [*java, "-cp", installation.jar, "org.nlogo.headless.Main", "--model", model, "--threads", 1]
    for runs in (2, 20):
        with TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "sweep.xml").write_text(EXPERIMENT.format(runs=runs), encoding="utf-8")
            theirs = run_process([*headless, "--setup-file", "sweep.xml", "--table", "theirs.csv"], folder)
            for engine in engines():
                script = SCRIPT.format(model=model, engine=engine, runs=runs)
                ours = run_process([sys.executable, "-c", script], folder)
                memory = f"{ours.megabytes:.0f} MB against {theirs.megabytes:.0f}"
                yield Row(f"{2 * runs} runs, {engine}", ours.seconds, "BehaviorSpace", theirs.seconds, memory)
