"""Open a model in NetLogo's window, with a rule or trained agents in it."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from evolution.export import export_model
from evolution.run import Run
from evolution.store import DATABASE
from pybridge import open_gui
from pybridge.learning import is_saved


def show(
    source: Run | str | Path,
    rule: str | None = None,
    rank: int = 1,
    *,
    say: Callable[[str], object] = lambda _: None,
) -> None:
    """Open what `export_model` would write, or a model as it is, and wait until the user quits NetLogo."""
    if not isinstance(source, Run):
        has_results = Path(source, DATABASE).expanduser().is_file() or is_saved(source)
        if not has_results and (rule, rank) == (None, 1):
            open_gui(source, say=say)
            return
    with TemporaryDirectory() as folder:
        open_gui(export_model(source, folder, rule, rank), as_copy=True, say=say)
