about: your own graph, with dataset.path=EDGES.csv and perhaps dataset.nodes=NODES.csv
reader: edges
