"""The scikit-learn estimators."""

from importlib.util import find_spec

if find_spec("sklearn") is None:
    raise ImportError("the estimators need scikit-learn: pip install scikit-learn")

from eigencut._estimators.clustering import SpectralClustering
from eigencut._estimators.embedding import SpectralEmbedding

__all__ = ["SpectralClustering", "SpectralEmbedding"]
