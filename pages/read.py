"""The Read page: go from topics and words back to the text, and keep quotations.

Which passages carry a topic, and how are they cited? Where is a word used? Do I agree, reading blind?
Why did this word go to this topic?
"""

from functools import partial

from mixlda_ui.views.read import blind, lesson, quotations, reading, search, why
from mixlda_ui.widgets.headings import current_model, point_to_training
from mixlda_ui.widgets.session import open_tab, workspace

space = workspace()
parts = {}
if model := current_model(space, "Read"):
    result = model.result
    parts = {
        "Strongest passages": partial(reading.strongest, space, model),
        "A document": partial(reading.document, space, model),
        "Search a word": partial(search.search, space, model),
        blind.TITLE: partial(blind.read_blind, space, model),
        quotations.TITLE: partial(quotations.quotations, space, model),
        why.TITLE: partial(why.why_this_topic, result),
    }
    if result.corpus.collection.is_paired:
        parts["Find counterparts"] = partial(reading.find_counterparts, result)
elif blind.from_the_class(space):
    parts[blind.TITLE] = partial(blind.read_blind, space, None)
else:
    point_to_training(space)
parts["How it works"] = partial(lesson.how_it_works)
title, tab = open_tab("read tab", list(parts))
with tab:
    parts[title]()
