about: the OGB table of Nikolentzos, Chatzianastasis and Vazirgiannis (2023)
datasets: [ogbg-molhiv, ogbg-molpcba]
rows:
  - {name: GCN, model: gcn-ogb}
  - {name: GIN, model: gin-ogb}
  - {name: HGCN (PoincareBall), model: hgcn}
  - {name: HGCN (Hyperboloid), model: hgcn, model.network.manifold: hyperboloid}
  - {name: WLHN, model: wlhn}
