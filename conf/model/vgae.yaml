defaults: [gae, _self_]
about: variational graph auto-encoder, for links
network: {_target_: tenfold.models.gae.VGAE}
