defaults: [deepsets, _self_]
about: DeepSets with the mean in place of the sum
network: {readout: mean}
