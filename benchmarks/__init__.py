"""`make bench`: mdscore beside its peers, on the same inputs, in one run."""
