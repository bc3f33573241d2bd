"""The names by which a running notebook talks to the exporter and to Jupyter's server."""

EXPORTING = (
    "GP_REPORT_EXPORTING"  # an environment variable: outputs are for a page, not for Jupyter
)
WIDGET = "application/vnd.jupyter.widget-view+json"
MARK = "gp_report"  # the key of our own entries in an output's metadata
