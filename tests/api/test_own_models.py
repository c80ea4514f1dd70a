from pathlib import Path

import numpy as np
import pytest
from helpers import predictions, run, trial_files, user_model
from numpy.testing import assert_allclose
from toys import mutag

import tenfold
from tenfold.api.options import expand
from tenfold.api.planning import plan_cells
from tenfold.learners.base import Hardware

EXAMPLES = Path(__file__).parents[2] / "examples"
SHORT = {"budget.max_epochs": 2, "protocol.repeats": 1}
NETWORK = """
    import torch
    from torch import nn
    from torch_geometric import nn as pyg

    class Net(nn.Module):
        def __init__(self, d_out):
            super().__init__()
            self.conv, self.head = pyg.GCNConv(-1, 8), nn.Linear(8, d_out)

        def forward(self, batch):
            h = self.head(self.conv(batch.x.float(), batch.edge_index))
            pooled = pyg.global_add_pool(h, batch.batch)
            BODY
"""


def network(body, more=""):
    yaml = f"{{learner: neural, network: {{_target_: MODULE.Net}}, {more}}}"
    return user_model("mine", NETWORK.replace("BODY", body), yaml)


@pytest.mark.parametrize("model", ["minimal", "degree-kernel", "positional"])
def test_each_example_learns_mutag(model):
    overrides = {"dataset": "mutag", "budget.candidates": 1, "budget.max_epochs": 12, "protocol.repeats": 1}
    (cell,) = run(model, overrides, config_dir=EXAMPLES)
    assert cell.mean > cell.majority + 3


@pytest.mark.parametrize(
    ("body", "told"),
    [
        ("return h", r"returned the shape \[\d+, 2\] for 7 graphs.* \[7, 2\]. Pool"),
        ("return pooled[:, 0]", r"returned the shape \[7\].*d_out"),
        ("return {'logits': pooled}", "returned a dict"),
        ("return pooled, pooled", "must be one number"),
    ],
)
def test_a_wrong_output_shape_is_refused_before_any_model_trains(toy, body, told):
    network(body)
    with pytest.raises(tenfold.TenfoldError, match=told):
        run(["wl", "mine"], toy, config_dir="my_conf")
    assert not trial_files()
    assert not list(Path("runs/cells").iterdir())


def test_a_kernel_of_the_wrong_shape_is_refused(toy):
    source = "class Kernel:\n    def fit_transform(self, graphs):\n        return [[len(g[0])] for g in graphs]\n"
    user_model("mine", source, "{learner: svm, kernel: {_target_: MODULE.Kernel}}")
    with pytest.raises(tenfold.TenfoldError, match=r"gave the shape \[7, 1\]"):
        run("mine", toy, config_dir="my_conf")


def test_a_stock_grakel_kernel_scores_like_ours():
    pytest.importorskip("grakel")
    user_model(
        "theirs", "", "{learner: svm, kernel: {_target_: grakel.WeisfeilerLehman, n_iter: 4}, grid: {C: [1.0, 100.0]}}"
    )
    ours, theirs = run(["wl", "theirs"], {"dataset": "mutag"}, config_dir="my_conf")
    assert theirs.scores == ours.scores


def test_a_network_gets_what_pygs_batch_has_but_no_label(toy):
    body = "assert batch.y is None and 'y' not in batch and len(batch.to_data_list()) == batch.num_graphs; "
    body += "assert batch.is_undirected() and batch['x'].shape[1] == batch.num_node_features; "
    network(body + "batch.x = None; return pooled")
    assert run("mine", toy | SHORT, config_dir="my_conf")[0].status == "complete"


def test_batches_equal_pygs_own():
    from torch_geometric.data import Batch, Data
    from torch_geometric.transforms import AddRandomWalkPE, Compose, VirtualNode

    from tenfold.learners.neural.batches import cut
    from tenfold.learners.neural.transforms import prepared

    graphs, ids = mutag().task.graphs, np.array([5, 0, 77])
    transform = Compose([AddRandomWalkPE(4), VirtualNode()])
    singles = [cut(graphs, ids[[place]]) for place in range(3)]
    expected = Batch.from_data_list([transform(Data(g.x, g.edge_index, g.edge_attr)) for g in singles])
    steps = [{"_target_": "torch_geometric.transforms.AddRandomWalkPE", "walk_length": 4}]
    steps += [{"_target_": "torch_geometric.transforms.VirtualNode"}]
    ours = cut(prepared(graphs, steps, "one-hot"), ids)
    for name in ("x", "edge_index", "edge_attr", "batch", "ptr", "random_walk_pe", "edge_type"):
        assert_allclose(ours[name], expected[name], err_msg=name)


def test_a_pre_transform_runs_once_and_a_transform_only_in_training(toy):
    source = NETWORK.replace(
        "BODY", "assert ('noisy' in batch) == self.training or not torch.is_grad_enabled(); return pooled"
    )
    source += """
    def once(data):
        assert data.y is None
        with open("calls", "a") as calls:
            calls.write("x")
        return data

    class Noise:
        def __call__(self, data):
            data.noisy = torch.ones(1)
            return data
    """
    yaml = "{learner: neural, network: {_target_: MODULE.Net}, pre_transform: {_target_: MODULE.once}, "
    user_model("mine", source, yaml + "transform: {_target_: MODULE.Noise}}")
    for seed in (0, 1):
        assert run("mine", toy | SHORT, config_dir="my_conf", seed=seed)[0].status == "complete"
    assert Path("calls").read_text() == "x" * 40


def test_a_loss_in_the_yaml_takes_the_place_of_the_usual_one(toy):
    def logits(smoothing):
        loss = {"model.loss._target_": "torch.nn.CrossEntropyLoss", "model.loss.label_smoothing": smoothing}
        return predictions(
            run("baseline", toy | SHORT | loss | {"model.lr": 0.01, "budget.max_epochs": 30})[0].folds[0]
        )

    assert np.ptp(logits(0.99), axis=2).mean() < np.ptp(logits(0.0), axis=2).mean() / 2


def test_editing_a_helper_recomputes_that_model_and_no_other(toy):
    source = "from my_helper import ROUNDS\nfrom tenfold.models.wl import WeisfeilerLeman\n"
    user_model(
        "mine",
        source + "def kernel():\n    return WeisfeilerLeman(ROUNDS)\n",
        "{learner: svm, kernel: {_target_: MODULE.kernel}}",
    )

    def trials_with(helper):
        Path("my_conf/my_helper.py").write_text(helper)
        assert {cell.status for cell in run(["mine", "sp"], toy, config_dir="my_conf", workers=1)} == {"complete"}
        return trial_files()

    first = trials_with("ROUNDS = 1\n")
    assert trials_with("ROUNDS = 1  # enough\n") == first
    changed = trials_with("ROUNDS = 22\n")
    assert first.items() < changed.items()
    assert (len(first), len(changed)) == (50, 70)


@pytest.mark.parametrize("file", ["wl.yaml", "WL.yml"])
def test_a_config_named_like_a_built_in_one_is_used_and_says_so(toy, caplog, file):
    Path("my_conf/model").mkdir(parents=True)
    Path("my_conf/model", file).write_text("{learner: svm, kernel: {_target_: tenfold.models.sp.ShortestPath}}")
    (cell,) = run("wl", toy, config_dir="my_conf")
    assert cell.config["model"]["candidates"] == [{"kernel": {"_target_": "tenfold.models.sp.ShortestPath"}}]
    assert "in place of the built-in model 'wl'" in caplog.text


def test_a_pre_transform_edited_in_a_running_process_is_read_again():
    source = "def scale(data):\n    data.x = data.x * {}\n    return data\n"
    yaml = "{defaults: [gcn, _self_], pre_transform: {_target_: MODULE.scale}}"
    module = user_model("mine", "", yaml)
    for factor in (2, 30):
        module.write_text(source.format(factor))
        (planned,) = plan_cells(expand("mutag", "mine", {"config_dir": "my_conf", "budget": "quick"}), Hardware())
        assert [network.problem.graphs.x.max() for network in planned.study.learner.networks.values()] == [factor]


def test_a_distance_is_no_kernel(toy):
    source = (
        "import numpy as np\nclass Far:\n    def fit_transform(self, graphs):\n        return 1 - np.eye(len(graphs))"
    )
    user_model("far", source, "{learner: svm, kernel: {_target_: MODULE.Far}}")
    with pytest.raises(tenfold.TenfoldError, match="not distances"):
        run("far", toy, config_dir="my_conf")
