about: graph auto-encoder, for links
source: Kipf and Welling (2016)
learner: neural
runs_on: [links]
network:
  _target_: tenfold.models.gae.GAE
  width: 32
  latent: 16
  features: true # false gives the paper's starred row
lr: 1e-2
max_epochs: 200
stop: never
cases:
  - when: {features: [identity]}
    network: {features: false}
