"""Edge-CP around a PyTorch Geometric model that is trained on a co-authorship graph.

Run it from the project's root.
"""

import pandas as pd
import torch
from torch import nn
from torch_geometric.nn import GCN
from torch_geometric.utils import degree, to_undirected

import edgecp

torch.manual_seed(0)
edges = pd.read_csv("datasets/cond-mat.csv.gz")
pairs = torch.tensor(edges[["source", "target"]].to_numpy()).T
weights = torch.tensor(edges["weight"].to_numpy(), dtype=torch.float32)
train, held_out, test = torch.randperm(len(edges)).tensor_split([30_000, 38_000])

# Every edge passes messages, but only training weights are seen.
edge_index = to_undirected(pairs)
degrees = degree(edge_index[0])
features = torch.stack([degrees.log1p(), 1 / degrees.clamp(min=1)], dim=1)
encoder = GCN(in_channels=2, hidden_channels=16, num_layers=2, jk="cat")
decoder = nn.Sequential(nn.Linear(32, 32), nn.ReLU(), nn.Linear(32, 1))

optimizer = torch.optim.Adam([*encoder.parameters(), *decoder.parameters()], lr=0.02)
for _ in range(100):
    sources, targets = encoder(features, edge_index)[pairs[:, train]]
    predicted = decoder(torch.cat([sources, targets], dim=1)).squeeze(1)
    optimizer.zero_grad()
    nn.functional.l1_loss(predicted, weights[train]).backward()
    optimizer.step()

wrapped = edgecp.EdgeCP(encoder(features, edge_index), decoder, pairs[:, held_out], weights[held_out])
prediction, lower, upper = wrapped.predict(pairs[:, test])

truth = weights[test].numpy()
print(wrapped)
print(f"mean width: {(upper - lower).mean():.2f}")
print(f"coverage: {((lower <= truth) & (truth <= upper)).mean():.3f}")
