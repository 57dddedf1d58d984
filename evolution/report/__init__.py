"""One self-contained page about a run, with its figures and tables as files. See docs/analysis.md."""

from evolution.report.writer import Report, write_report

__all__ = ["Report", "write_report"]
