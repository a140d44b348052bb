"""The engine behind every method that minimises stress.

A `Model` names a problem, a space and a disparity transform. From those it builds an objective over its pairs, and a
constraint. The optimiser carries a batch of starts downhill, and the search decides which starts to try.
"""
