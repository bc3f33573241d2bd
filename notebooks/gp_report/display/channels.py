"""The names by which a running notebook and the exporter talk to each other."""

EXPORTING = "GP_REPORT_EXPORTING"  # an environment variable: explorers give frames, not widgets
FRAMES = "application/vnd.gp-report.frames+json"
WIDGET = "application/vnd.jupyter.widget-view+json"
