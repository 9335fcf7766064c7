"""`report.html`: a match on one page, made from a match folder's tables alone."""

from playstate.report.page import report_html, report_of

__all__ = ["report_html", "report_of"]
