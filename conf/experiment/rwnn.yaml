about: the table of Nikolentzos and Vazirgiannis (2020), which quotes five networks from Errica et al.
datasets: [mutag, dd, nci1, proteins, enzymes, imdb-binary, imdb-multi, reddit-binary, reddit-multi-5k, collab]
overrides: {protocol.final_holdout: selection}
rows:
  - {name: SP, model: sp}
  - {name: GR, model: gr}
  - {name: WL, model: wl}
  - {name: DGCNN, model: dgcnn, model.network.sort_channels: true}
  - {name: DiffPool, model: diffpool}
  - {name: ECC, model: ecc}
  - {name: GIN, model: gin, model.network.dropout_at_evaluation: true}
  - {name: GraphSAGE, model: graphsage}
  - {name: 1-step RWNN, model: rwnn, model.network.steps: 1}
  - {name: 2-step RWNN, model: rwnn, model.network.steps: 2}
  - {name: 3-step RWNN, model: rwnn, model.network.steps: 3}
cases:
  - when: {model: [ecc], dataset: [reddit-binary, reddit-multi-5k, collab]}
    skip: it ran out of resources in the paper
