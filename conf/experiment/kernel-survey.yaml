about: the table of unlabelled graphs by Nikolentzos, Siglidis and Vazirgiannis (2021), within its limits
datasets: [imdb-binary, imdb-multi, reddit-binary, reddit-multi-5k, reddit-multi-12k, collab]
overrides: {protocol.final_holdout: selection, limits.time: 24h, limits.memory: 64GB}
rows:
  - {name: VH, model: vh}
  - {name: RW, model: rw}
  - {name: SP, model: sp}
  - {name: GR, model: gr}
  - {name: WL-VH, model: wl}
  - {name: WL-SP, model: wl-sp}
  - {name: WL-PM, model: wl-pm}
  - {name: WL-OA, model: wl-oa}
  - {name: NH, model: nh}
  - {name: NSPDK, model: nspdk}
  - {name: Lo-theta, model: lovasz-theta}
  - {name: SVM-theta, model: svm-theta}
  - {name: ODD-STh, model: odd-sth}
  - {name: PM, model: pm}
  - {name: GH, model: gh}
  - {name: SM, model: sm}
  - {name: PK, model: pk}
  - {name: ML, model: ml}
  - {name: CORE-WL-VH, model: core-wl}
  - {name: CORE-SP, model: core-sp}
  - {name: DGCNN, model: dgcnn, model.network.sort_channels: true}
  - {name: DiffPool, model: diffpool}
  - {name: GIN, model: gin, model.network.dropout_at_evaluation: true}
  - {name: GraphSAGE, model: graphsage}
cases:
  - when: {model: [wl-sp, lovasz-theta, sm], dataset: [reddit-binary, reddit-multi-5k, reddit-multi-12k, collab]}
    skip: these graphs are too large for it
  - when:
      model: [rw, wl-pm, nh, nspdk, svm-theta, odd-sth, pm, gh, pk, ml]
      dataset: [reddit-multi-5k, reddit-multi-12k]
    skip: its dense adjacency matrices would take over 8 GB
