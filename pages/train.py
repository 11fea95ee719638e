"""The Train page: choose a model's settings, and watch it being fitted.

Which embeddings and model? What is the sampler doing now?
"""

from functools import partial

from mixlda_ui.state.workspace import TRAINING
from mixlda_ui.views.train import model_settings, sampling
from mixlda_ui.widgets.headings import corpus_page
from mixlda_ui.widgets.running import live
from mixlda_ui.widgets.session import workspace

space = workspace()
corpus = corpus_page(space, "Train")
model_settings.choose_settings(space, corpus)
live(space, TRAINING, partial(sampling.watch, space, corpus))
