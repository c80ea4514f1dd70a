about: the table of Kipf and Welling (2016); a star means without features
datasets: [cora, citeseer, pubmed]
overrides: {protocol: link}
rows:
  - {name: SC, model: spectral}
  - {name: DW, model: deepwalk}
  - {name: GAE*, model: gae, model.network.features: false}
  - {name: VGAE*, model: vgae, model.network.features: false}
  - {name: GAE, model: gae}
  - {name: VGAE, model: vgae}
