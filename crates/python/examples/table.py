"""A table with missing weights: join the intervals back, and check them against the truth.

Run it from the project's root.
"""

import pandas as pd

import edgecp

edges = pd.read_csv("datasets/cond-mat.csv.gz")
truth = edges["weight"].sample(frac=0.2, random_state=0)
edges.loc[truth.index, "weight"] = None

answers = edgecp.predict(edges)
print(edges.join(answers[["prediction", "lower", "upper"]]).head(10))

covered = truth.sort_index().between(answers["lower"], answers["upper"])
print(f"coverage: {covered.mean():.3f}")
