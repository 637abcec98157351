"""Logistic regression, by any release of scikit-learn that we support."""

from typing import Any


def fit_logistic_regression(inputs: Any, classes: Any, inverse_penalty: float) -> Any:
    from sklearn.linear_model import LogisticRegression

    has_alpha = "alpha" in LogisticRegression().get_params()  # from 1.10 on, in place of C
    penalty = {"alpha": 1 / inverse_penalty} if has_alpha else {"C": inverse_penalty}
    return LogisticRegression(max_iter=1000, **penalty).fit(inputs, classes)
