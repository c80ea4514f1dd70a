about: the table of Nikolentzos, Chatzianastasis and Vazirgiannis (2023), which quotes the same five
datasets: [mutag, dd, nci1, proteins, enzymes, imdb-binary, imdb-multi, reddit-binary, reddit-multi-5k, collab]
overrides: {protocol.final_holdout: selection}
rows:
  - {name: DGCNN, model: dgcnn, model.network.sort_channels: true}
  - {name: DiffPool, model: diffpool}
  - {name: ECC, model: ecc}
  - {name: GIN, model: gin, model.network.dropout_at_evaluation: true}
  - {name: GraphSAGE, model: graphsage}
  - {name: HGCN (PoincareBall), model: hgcn}
  - {name: HGCN (Hyperboloid), model: hgcn, model.network.manifold: hyperboloid}
  # As in the authors' code. Whether their table was made that way is not known.
  - {name: WLHN, model: wlhn, model.network.train_encoder: false}
cases:
  - when: {dataset: [mutag]}
    dataset.folds: wlhn
  - when: {model: [ecc], dataset: [reddit-binary, reddit-multi-5k, collab]}
    skip: it ran out of resources in the paper
