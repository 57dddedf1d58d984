"""Java catches its own memory faults, so nothing in a worker may take that signal from it."""

import os

from evolution.workers.processes import Processes


def test_a_worker_lives_through_a_stack_overflow_in_java(study_of, netlogo):
    def overflow(evaluator):
        try:
            evaluator.world.report("deeper 1")
        except Exception as error:
            return os.getpid(), str(error)

    study = study_of("""globals [ result ]
        to setup end
        to go set result
          ; @EMD @EvolveNextLine @return-type=number
          1
        end
        to-report deeper [ n ] report 1 + deeper n end""")
    with Processes(study, "netlogo", 1) as workers:
        worker = workers.call(lambda _: os.getpid())
        survivor, message = workers.call(overflow)
    assert survivor == worker
    assert "stack overflow" in message
