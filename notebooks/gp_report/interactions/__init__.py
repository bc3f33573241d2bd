"""Which terms the model for real tables needs: tests, their selection, and their sizes."""
