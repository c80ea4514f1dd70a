"""Where each model departs from the one behind its published figures."""

KERNEL_GRID = "the grid is a reconstruction, and C stops at 1e±3"
DEPARTURES = {
    "sp": f"{KERNEL_GRID}; on social graphs the two papers disagree, in a way that neither records",
    "gr": f"{KERNEL_GRID}; the survey sampled smaller graphlets",
    "wl": KERNEL_GRID,
    "wl-sp": f"{KERNEL_GRID}; the survey's figures equal its SP's, so it seems to have ignored the refined labels",
    **dict.fromkeys(("vh", "wl-oa", "core-wl", "core-sp", "wl-pm", "nh", "nspdk"), KERNEL_GRID),
    **dict.fromkeys(("lovasz-theta", "odd-sth", "pm", "gh", "sm", "pk", "ml"), KERNEL_GRID),
    "rw": "the grid and the decay are reconstructions",
    "svm-theta": f"{KERNEL_GRID}; GraKeL's own metric reads only the first feature, and ours reads all",
    "ecc": "the authors' coarsening is unseeded; the grid is a reconstruction",
    "spectral": "ours leaves out each component's eigenvalue of zero; what the paper does with them is not known",
    "gcn": "ours keeps the epoch of least validation loss, where the authors keep the last",
    "gat": "ours stops on validation loss alone, where the authors also watch accuracy",
    "hgcn": "no code was released for graphs, so the readout and the grid are WLHN's",
    "baseline": "the authors' fingerprint applies a ReLU to its logits (model.network.rectify_logits=true)",
    "gin": "the authors keep one dropout on while predicting (model.network.dropout_at_evaluation=true); "
    "the grid is reconstructed from their first release",
    "graphsage": "the published layers may have been normalised (model.network.normalise=true)",
    "dgcnn": "the authors' SortPooling also sorts each node's channels (model.network.sort_channels=true)",
    "diffpool": "the authors count padding in normalisation and the auxiliary losses; the grid is a reconstruction",
    "rwnn": "the grid is a reconstruction, as the authors' script does no selection",
    "wlhn": "the authors' code trains only the head (model.network.train_encoder=false), and its spread has ddof 1; "
    "the grid is a reconstruction",
}
HOLDOUT_DEPARTURE = (
    "The code of Errica et al. stops final runs on the selection's holdout (protocol.final_holdout=selection)."
)
