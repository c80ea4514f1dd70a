about: your own graphs from Python, with dataset.path=FILE as tenfold.from_graphs wrote it
reader: graphs
