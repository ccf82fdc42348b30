"""What a change of variables hands to the solver."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from estim.inputs.columns import Matrix
from estim.inputs.numbers import Array


@dataclass(frozen=True, eq=False)
class Design:
    """The scores are A u, or A (rotation u), and the penalty is ½ Σ precision u².

    `part(rows)` makes some rows of A, which is about the size of `X`. Hessian products are made in
    `dtype`. `squares`, if given, estimates each column's mean square, which spares the Hessian's
    exact diagonal. `private`, if given, is the prior variance of what each row's score gets from
    columns that no other row has, which A leaves out (see `Block`). If `is_split`, A is a `Split`
    with the bias and the most frequent columns dense. `restore(u, pull)` gives the weights and the
    bias.
    """

    X: Matrix
    part: Callable[[slice], Matrix]
    precision: Array
    restore: Callable[[Array, Array], tuple[Array, Array]]
    dtype: Any = np.float64
    rotation: Array | None = None
    squares: Array | None = None
    private: Array | None = None
    is_split: bool = False
