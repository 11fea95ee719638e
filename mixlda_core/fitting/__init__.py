"""The one way from a corpus and settings to a `Result`: prepare once, choose a start, and sample."""

from mixlda_core.fitting.fit import Fit
from mixlda_core.fitting.launch import resume_fit, start_fit
from mixlda_core.fitting.prepare import PreparedFit, prepare_fit

__all__ = ["Fit", "PreparedFit", "prepare_fit", "resume_fit", "start_fit"]
