about: the OGB table of Nikolentzos, Chatzianastasis and Vazirgiannis (2023)
datasets: [ogbg-molhiv, ogbg-molpcba]
rows:
  - {name: GCN, model: gcn-ogb}
  - {name: GIN, model: gin-ogb}
  - {name: WLHN, model: wlhn}
