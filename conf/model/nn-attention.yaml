defaults: [deepsets, _self_]
about: DeepSets with attention in place of the sum
network: {readout: attention}
