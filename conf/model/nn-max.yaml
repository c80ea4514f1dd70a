defaults: [deepsets, _self_]
about: DeepSets with the maximum in place of the sum
network: {readout: max}
