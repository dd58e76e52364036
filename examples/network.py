"""Cut and cluster a network whose vertices have names. Writes network.png.

network.csv is generated: words of four kinds, linked at random, and mostly within their kind.
"""

from pathlib import Path

from matplotlib import pyplot

import eigencut as ec

graph = ec.read_graph(Path(__file__).with_name("network.csv"))

cut = ec.spectral_cut(graph, "conductance", certify=True)
print(cut)
print("smaller side:", *cut.members()[1])

clustering = ec.cluster(graph, "auto")
for label, names in enumerate(clustering.members()):
    print(f"cluster {label}:", *names)

figure, axes = pyplot.subplot_mosaic("GGSW", figsize=(12, 3.8), layout="constrained")
ec.plot.graph(graph, clustering, ax=axes["G"])
ec.plot.spectrum(clustering, ax=axes["S"], graph=graph)
ec.plot.sweep(cut, ax=axes["W"])
figure.savefig("network.png")
