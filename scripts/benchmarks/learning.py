"""Neural agents beside plain scikit-learn, and per-tick injection beside pyNetLogo's strings.

Run as `python scripts/benchmarks/learning.py [training] [ticks] [scaling]`. Times are CPU seconds of the
whole process, so they include the threads of Java and of BLAS.
"""

import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray

import pybridge
from pybridge.language.model import model_from_code
from pybridge.learning import learn, load_study
from pybridge.learning.experience import gather
from pybridge.learning.learner import begin

CODE = """
turtles-own [ wealth mood choice ]
to setup [ number ]
  clear-all
  create-turtles number [ set wealth random 100 set mood random-float 1 ]
  reset-ticks
end
to go
  ask turtles [ set wealth 0.9 * wealth + choice ]
  tick
end
"""
SENSES = ["wealth", "mood"]


def policy(senses: NDArray[np.float64]) -> NDArray[np.float64]:
    return senses @ (0.01, 2.0)


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def time_training(engine: str = "native", seed: int = 0) -> dict[str, float]:
    """The 44 converged agents, loading and experience included, and 44 plain fits without either."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPRegressor
    from threadpoolctl import threadpool_limits

    study = load_study("public-goods")
    learn(study, seed=seed, engine=engine, experiences=100, max_epochs=1)  # fills the compilers' caches
    ours = cpu_seconds(lambda: learn(study, seed=seed, engine=engine))
    game, population, _ = begin(study, engine, seed)
    with game:
        memory = gather(game, population, None, lambda *_: None)
    training = memory[:, : round(0.8 * memory.shape[1])]
    # With more BLAS threads these small products only burn CPU time, which would flatter us.
    with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        theirs = cpu_seconds(
            lambda: [MLPRegressor(random_state=seed).fit(r[:, :2], r[:, 2]) for r in training]
        )
    return {"pybridge": ours, "scikit-learn": theirs, "ratio": theirs / ours}


def _per_tick(play: Callable[[int], object], seconds: float) -> float:
    """The best of the batches, each about 0.2 s long, that fit in `seconds`. The early ones warm Java up."""
    ticks, best = 1, float("inf")
    while seconds > 0:
        spent = cpu_seconds(partial(play, ticks))
        seconds -= spent
        if spent > 0.1:
            best = min(best, spent / ticks)
        if spent < 0.2:
            ticks *= 2
    return best


def time_tick(engine: str, agents: int = 5) -> float:
    """CPU seconds for one call of `World.step`: read, decide, write and go."""
    with pybridge.load(model_from_code(CODE), engine) as world:
        world.command("setup n", n=agents)

        def play(ticks: int) -> None:
            for _ in range(ticks):
                world.step(policy, senses=SENSES, action="choice")

        return _per_tick(play, 8 if engine == "netlogo" else 1.5)


def time_tick_with_strings(agents: int = 5) -> float:
    """The same with pyNetLogo: one report for all senses, one command for all actions, and go."""
    import pynetlogo

    from pybridge.engines.netlogo.installation import find_installation

    pybridge.load(model_from_code(CODE), "netlogo").close()  # starts the Java that pyNetLogo then uses
    link = pynetlogo.NetLogoLink(netlogo_home=str(find_installation().home))
    with TemporaryDirectory() as folder:
        file = Path(folder, "model.nlogo")
        file.write_text(model_from_code(CODE).text, encoding="utf-8")
        link.load_model(str(file))
    link.command(f"setup {agents}")
    read = f"reduce sentence map [ t -> [ (list {' '.join(SENSES)}) ] of t ] sort turtles"

    def play(ticks: int) -> None:
        for _ in range(ticks):
            actions = " ".join(map(str, policy(np.reshape(link.report(read), (agents, -1)))))
            link.command(f"(foreach sort turtles [ {actions} ] [ [ t a ] -> ask t [ set choice a ] ])")
            link.command("go")

    try:
        return _per_tick(play, 90)  # NetLogo's compiler needs about this long to reach its full speed
    finally:
        link.kill_workspace()


def time_scaling(engine: str, sizes: tuple[int, ...] = (5, 100, 1000, 10_000)) -> dict[int, float]:
    return {agents: time_tick(engine, agents) for agents in sizes}


def main(parts: list[str]) -> None:
    engines = ["native"]
    try:
        pybridge.load(model_from_code(CODE), "netlogo").close()
        engines.append("netlogo")
    except pybridge.InstallationError:
        print("NetLogo is not installed, so what needs it is left out.")
    if "training" in parts:
        print("44 converged agents:", ", ".join(f"{name} {x:.1f}" for name, x in time_training().items()))
    if "ticks" in parts and "netlogo" in engines:
        strings = time_tick_with_strings()
        print(f"A tick of 5 agents with pyNetLogo's strings: {strings * 1e6:.0f} µs")
        for engine in engines:
            ours = time_tick(engine)
            print(f"  on {engine}: {ours * 1e6:.1f} µs, {strings / ours:.0f} times faster")
    if "scaling" in parts:
        for engine in engines:
            for agents, seconds in time_scaling(engine).items():
                print(f"{engine}, {agents} agents: {seconds * 1e6:.0f} µs, {seconds / agents * 1e6:.2f} each")


if __name__ == "__main__":
    main(sys.argv[1:] or ["training", "ticks", "scaling"])
