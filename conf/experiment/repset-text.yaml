about: two of the text datasets of Skianis et al. (2020), under the fair protocol
datasets: [bbcsport, twitter]
rows:
  - {name: WMD, model: wmd}
  - {name: DeepSets, model: deepsets}
  - {name: NN-mean, model: nn-mean}
  - {name: NN-max, model: nn-max}
  - {name: NN-attention, model: nn-attention}
  - {name: Set-Transformer, model: set-transformer}
  - {name: RepSet, model: repset}
  - {name: ApproxRepSet, model: approx-repset}
