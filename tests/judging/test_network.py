import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from treematch.judging.network import Network, Training, fit_network


@given(st.integers(1, 40), st.integers(1, 20), st.integers(0, 999))
def test_the_network_kernel(inputs, units, seed):
    random = np.random.default_rng(seed)
    shapes = {"centres": inputs, "scales": inputs, "hidden": (units, inputs + 1), "output": (2, inputs + 1 + units)}
    arrays = {name: random.normal(size=shape) for name, shape in shapes.items()}
    features = (9 * random.normal(size=(3, inputs))).astype(np.float32)
    values = np.clip((np.sign(features) * np.log1p(abs(features)) - arrays["centres"]) * arrays["scales"], -5, 5)
    values = np.column_stack([values, np.ones(3)])
    logits = np.hstack([values, np.maximum(values @ arrays["hidden"].T, 0)]) @ arrays["output"].T
    np.testing.assert_allclose(Network(arrays).predict(features), 0.5 + np.tanh(logits / 2) / 2, atol=1e-4)


def test_the_network_learns_what_is_not_linear_and_ignores_unknown_targets():
    features = np.random.default_rng(0).normal(size=(2000, 2)).astype(np.float32)
    wanted = np.column_stack([features.prod(axis=1) > 0, features[:, 0] > 0])
    known = np.column_stack([np.ones(2000), np.arange(2000) % 4 == 0])
    network = fit_network(features, wanted * known, known, Training(members=2, steps=600, noise=0.05, decay=0.1))
    assert ((network.predict(features) > 0.5) == wanted).mean(axis=0).min() > 0.9
