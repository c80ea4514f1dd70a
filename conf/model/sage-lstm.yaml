defaults: [sage-mean, _self_]
about: GraphSAGE with sampled neighbours and an LSTM over them
network: {aggregator: lstm, samples: 5}
exempt:
  renumbering: an LSTM reads its neighbours in their order
on_nodes: {network: {aggregator: lstm, samples: 5}}
