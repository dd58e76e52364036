"""Cluster points that k-means can't: two rings around a blob. Writes points.png."""

import numpy as np
from matplotlib import pyplot

import eigencut as ec

random = np.random.default_rng(0)
radius = np.repeat([0.0, 1.0, 2.0], [500, 1500, 3000])
angle = random.uniform(0, 2 * np.pi, len(radius))
points = radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
points += random.normal(scale=0.1, size=points.shape)

graph = ec.similarity_graph(points)
clustering = ec.cluster(graph, 3)
print(clustering)

ec.plot.points(points, clustering).set_aspect("equal")
pyplot.savefig("points.png")
