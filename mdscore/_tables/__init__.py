"""From users' data to a validated table of dissimilarities."""
