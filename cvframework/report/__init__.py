"""One self-contained page about a clustering: `study` finds, `verdict` words, `page` lays out."""

from cvframework.report.page import Report
from cvframework.report.reporting import report

__all__ = ["Report", "report"]
