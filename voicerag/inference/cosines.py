"""Comparing embeddings during a turn."""

import numpy as np

from voicerag.inference.interfaces import Vectors


def cosines(rows: Vectors, others: Vectors) -> Vectors:
    """`rows @ others.T`, on this thread alone; `others` may be one vector.

    On a large matrix `@` wakes BLAS threads, which go on spinning and halve the judge's speed.
    """
    products: Vectors = np.einsum("rd,...d->r...", rows, others)
    return products
