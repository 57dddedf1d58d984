"""Values that come from outside the model: read from a string, or from the system's randomness."""

import secrets

from pybridge.engines.native.host.base import Host, host
from pybridge.engines.native.primitives import primitive
from pybridge.engines.native.runtime.records import Value
from pybridge.errors import CompileError, RunError
from pybridge.language.literals import read_literal


@host
def read_or_explain(engine: Host, text: str) -> Value:
    try:
        return read_literal(text)  # type: ignore[return-value]
    except CompileError as error:
        raise RunError(error.message) from None


@primitive("new-seed")
@host
def new_seed(engine: Host) -> float:
    return float(secrets.randbits(32) - 2**31)
