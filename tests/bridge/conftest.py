import os
import subprocess
import sys

import pytest

from pybridge.language.model import model_from_code


@pytest.fixture
def save_model(tmp_path):
    """`save_model(code, name, widgets=...)` writes a model file and gives its path."""

    def save(code, name="model.nlogo", **options):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(model_from_code(code, **options).text, encoding="utf-8")
        return path

    return save


@pytest.fixture
def python(tmp_path):
    """`python(source, **environment)` runs a script in a new process. None unsets a variable."""

    def run(source, prefix=(), **changes):
        script = tmp_path / "script.py"
        script.write_text(source, encoding="utf-8")
        environment = {
            name: str(value) for name, value in (os.environ | changes).items() if value is not None
        }
        done = subprocess.run(
            [*prefix, sys.executable, script], env=environment, capture_output=True, text=True, timeout=240
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.splitlines()

    return run
