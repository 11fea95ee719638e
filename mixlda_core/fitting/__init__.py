"""The one way from a corpus and settings to a `Result`: vectors, start, sampler."""

from mixlda_core.fitting.fit import Fit
from mixlda_core.fitting.launch import resume_fit, start_fit
from mixlda_core.fitting.vectors import embeddings_for

__all__ = ["Fit", "embeddings_for", "resume_fit", "start_fit"]
