about: the table of Errica et al. (2020), as their code computes it
datasets: [dd, nci1, proteins, enzymes, imdb-binary, imdb-multi, reddit-binary, reddit-multi-5k, collab]
overrides: {protocol.final_holdout: selection}
rows:
  - {name: Baseline, model: baseline}
  - {name: DGCNN, model: dgcnn, model.network.sort_channels: true}
  - {name: DiffPool, model: diffpool}
  - {name: ECC, model: ecc}
  - {name: GIN, model: gin, model.network.dropout_at_evaluation: true}
  - {name: GraphSAGE, model: graphsage}
cases:
  - when: {model: [baseline], dataset: [dd, nci1, proteins]}
    model.network.rectify_logits: true
  - when: {model: [ecc], dataset: [reddit-binary, reddit-multi-5k, collab]}
    skip: it ran out of resources in the paper
