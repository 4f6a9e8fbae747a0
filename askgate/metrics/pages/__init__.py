"""A report as one HTML file that needs nothing else."""

from askgate.metrics.pages.files import check_report_path, write_report
from askgate.metrics.pages.page import render
from askgate.metrics.pages.tables import Table

__all__ = ["Table", "check_report_path", "render", "write_report"]
