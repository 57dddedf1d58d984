"""Catch what a workspace prints."""

import codecs
import threading
from typing import Any

import jpype

from pybridge.engines.netlogo.jvm import private_field, scala_object

_KEPT_CHARACTERS = 1_000_000


class Output:
    """NetLogo prints to Scala's console, which each thread may point elsewhere, and new threads inherit."""

    _claimed = threading.local()

    def __init__(self) -> None:
        self._buffer = jpype.JClass("java.io.ByteArrayOutputStream")()
        self._stream = jpype.JClass("java.io.PrintStream")(self._buffer, False, "UTF-8")
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        self._text = ""
        console = scala_object("scala.Console")
        self._redirect: Any = getattr(private_field(console, "outVar").get(console), "value_$eq")

    def claim(self) -> None:
        """Send what this thread prints here."""
        if getattr(self._claimed, "output", None) is not self:
            self._redirect(self._stream)
            self._claimed.output = self

    def trim(self) -> None:
        if self._buffer.size() > _KEPT_CHARACTERS:
            self._drain()

    def take(self) -> str:
        self._drain()
        text, self._text = self._text, ""
        return text.replace("\r\n", "\n")

    def _drain(self) -> None:
        with jpype.synchronized(self._buffer):
            data = bytes(self._buffer.toByteArray())
            self._buffer.reset()
        self._text = (self._text + self._decode(data))[-_KEPT_CHARACTERS:]
