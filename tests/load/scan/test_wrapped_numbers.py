"""Scores as PyTorch, TensorFlow and numpy print them."""

import pytest

from tests.support import of_text


@pytest.mark.parametrize(
    "form", ["tensor({})", "tensor([{}], device='cuda:0')", "np.float32({})", "tf.Tensor({}, shape=(), dtype=float32)"]
)
def test_a_wrapped_score_is_its_number(form):
    rows = [f'{truth},"{form.format(score)}"' for truth, score in [(0, "2e-02"), (1, "0.4"), (0, "0.45"), (1, "1.")]]
    metrics = of_text("\n".join(["y_true,score", *rows])).metrics
    assert (metrics["accuracy"].value, metrics["roc_auc"].value) == (0.75, 0.75)
