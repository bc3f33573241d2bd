"""The names by which a running notebook talks to the exporter and to Jupyter's server."""

EXPORTING = "GP_REPORT_EXPORTING"  # an environment variable: explorers give frames, not widgets
FRAMES = "application/vnd.gp-report.frames+json"
WIDGET = "application/vnd.jupyter.widget-view+json"
MARK = "gp_report"  # the key of our own entries in an output's metadata
