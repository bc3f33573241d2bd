"""The notebooks, packaged so that `gp-report` can run them from anywhere."""
