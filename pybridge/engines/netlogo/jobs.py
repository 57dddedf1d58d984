"""Run a compiled procedure as a job of the observer."""

import time
from contextlib import nullcontext
from typing import Any

import jpype

from pybridge.engines.netlogo.compiler import Compiled
from pybridge.engines.netlogo.jvm import job_manager, private_field

_JOB_REMOVED = 2


class Jobs:
    def __init__(self, workspace: Any) -> None:
        self._workspace = workspace
        world = workspace.world()
        self._observer, self._observers, self._random = world.observer(), world.observers(), world.mainRNG()
        self._owner = workspace.defaultOwner()
        self._exclusive, self._concurrent, self._context, self._activation = (
            jpype.JClass(f"org.nlogo.nvm.{name}")
            for name in ("ExclusiveJob", "ConcurrentJob", "Context", "Activation")
        )
        self._objects = jpype.JArray(jpype.JObject)
        self._thread = jpype.JClass("java.lang.Thread")
        # NetLogo 7 added an input that says whether the job shares its parent's `myself`.
        self._not_sibling = (False,) * (self._exclusive.class_.getConstructors()[0].getParameterCount() - 7)
        self._caller: Any = None

    def run(self, call: tuple[Compiled, list[Any], bool]) -> tuple[Any, Any]:
        """Run code on its inputs, on a copy of the generator if asked. Reports the result and context."""
        compiled, inputs, local = call
        procedure, workspace = compiled.procedure, self._workspace
        random = self._random.clone() if local else self._random
        if self._caller is None:
            # What a `stop` at the top level returns to.
            self._caller = self._activation(procedure, None, 0)
        activation = self._activation(
            procedure, self._caller, self._objects(inputs + compiled.spare_slots), 0
        )
        if compiled.concurrent:
            return self._run_on_job_thread(procedure, activation, random)
        job = self._exclusive(
            self._owner, self._observers, procedure, 0, None, workspace, random, *self._not_sibling
        )
        context = self._context(job, self._observer, 0, None, workspace)
        return context.callReporterProcedure(activation), context

    def _run_on_job_thread(self, procedure: Any, activation: Any, random: Any) -> tuple[Any, Any]:
        """Slower, but agents take turns in `ask-concurrent` only there."""
        workspace = self._workspace
        job = self._concurrent(self._owner, self._observers, procedure, 0, None, workspace, random)
        context = self._context(job, self._observer, 0, activation, workspace)
        private_field(job, "contexts").set(job, jpype.JArray(self._context)([context]))
        workspace.clearLastLogoException()
        job_manager(workspace).addJob(job, False)
        try:
            while job.state != _JOB_REMOVED and not self._thread.interrupted():
                time.sleep(1e-4)
        finally:
            if job.state != _JOB_REMOVED:
                job_manager(workspace).haltPrimary()
        error = workspace.lastLogoException() or job.result
        if isinstance(error, jpype.JException):
            raise error
        return job.result, context


class ShownJobs(Jobs):
    """Jobs in a workspace that the window shows."""

    def run(self, call: tuple[Compiled, list[Any], bool]) -> tuple[Any, Any]:
        # Monitors and the view read the world from other threads, whenever they get this lock.
        with nullcontext() if call[0].concurrent else jpype.synchronized(self._workspace.world()):
            result = super().run(call)
        self._workspace.updateDisplay(False)
        return result
