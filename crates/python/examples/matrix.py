"""A matrix with holes: made-up affinities of 200 drugs for 80 proteins, of which a third were not measured."""

import numpy as np

import edgecp

rng = np.random.default_rng(0)
truth = rng.normal(size=(200, 3)) @ rng.normal(size=(3, 80)) + rng.normal(scale=0.2, size=(200, 80))
holes = rng.random(truth.shape) < 1 / 3

prediction, lower, upper = edgecp.complete(np.where(holes, np.nan, truth))

print(f"mean width: {(upper - lower)[holes].mean():.2f}")
print(f"coverage: {((lower <= truth) & (truth <= upper))[holes].mean():.3f}")
