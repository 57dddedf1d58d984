"""Files."""

from pybridge.engines.native.host.base import Host, host
from pybridge.engines.native.primitives import primitive


@primitive("file-close-all")
@host
def close_all(engine: Host) -> None:
    """Nothing can be open yet."""
