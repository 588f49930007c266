"""Scoring candidate pairs on Dask: fit once, send the model to each worker, and map it over the partitions.

Run it from the project's root.
"""

import dask.dataframe as dd
import pandas as pd
from dask.distributed import Client

import edgecp


def score(pairs: pd.DataFrame, model: edgecp.Model) -> pd.DataFrame:
    """One partition's answers. Dask already keeps every core busy."""
    return model.predict(pairs, threads=1)


if __name__ == "__main__":
    edges = pd.read_csv("datasets/cond-mat.csv.gz")
    candidates = edges.sample(5_000, random_state=0).sort_index()
    model = edgecp.fit(edges.drop(candidates.index))
    pairs = candidates[["source", "target"]]

    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as client:
        shared = client.scatter(model, broadcast=True)
        partitions = dd.from_pandas(pairs, npartitions=8)
        answers = partitions.map_partitions(score, shared, meta=score(pairs.head(1), model)).compute()

    same = (answers == model.predict(pairs)).all(axis=None)
    print(f"the same as in one process: {same}")
    print(f"coverage: {candidates['weight'].between(answers['lower'], answers['upper']).mean():.3f}")
