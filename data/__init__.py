"""The data files, and the generator of the two stand-in datasets."""
