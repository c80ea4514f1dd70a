about: the set models of Skianis et al. (2020) on graphs, as sets of struc2vec vectors, under the fair protocol
datasets: [mutag, proteins, imdb-binary, imdb-multi, reddit-binary]
overrides: {dataset.features: struc2vec}
rows:
  - {name: DeepSets, model: deepsets}
  - {name: NN-mean, model: nn-mean}
  - {name: NN-max, model: nn-max}
  - {name: NN-attention, model: nn-attention}
  - {name: Set-Transformer, model: set-transformer}
  - {name: RepSet, model: repset}
  - {name: ApproxRepSet, model: approx-repset}
