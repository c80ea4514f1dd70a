defaults: [sage-mean, _self_]
about: GraphSAGE with sampled neighbours and their maximum
network: {aggregator: pool}
on_nodes: {network: {aggregator: pool}}
