"""Deal a sample for a topic, and have the user answer each passage with the model's verdict hidden."""

from itertools import count

import streamlit as st

from mixlda_core.analysis.validation.dealing import (
    DEFAULT_SIZE,
    LARGEST_SIZE,
    SMALLEST_SIZE,
    deal,
    topics_of,
    usual_theme,
)
from mixlda_core.figures.validation import blind_card
from mixlda_core.model.blind_samples import BlindSample, Code
from mixlda_ui.state.class_samples import OpenSample, class_samples
from mixlda_ui.state.workspace import Model, Workspace
from mixlda_ui.views.read.blind_results import results, sample_tools
from mixlda_ui.widgets.headings import offered_topics
from mixlda_ui.widgets.notices import remark, reporting
from mixlda_ui.widgets.pickers import select_language
from mixlda_ui.widgets.session import kept, select, select_topics, view

TITLE = "Read blind"
NEW_SAMPLE = ("", "")
_ANSWERS = {Code.YES: ("Yes", "Y"), Code.NO: ("No", "N"), Code.UNSURE: ("Cannot tell", "U")}
_WHY = (
    "Does a topic mean what you call it? You get passages with much, some and none of it, shuffled and with the "
    "model’s verdict hidden, and say of each whether it is about your theme."
)


def from_the_class(space: Workspace) -> list[OpenSample]:
    """List the samples that others have dealt to this visitor's classroom."""
    return [each for each in class_samples.offered() if each.owner is not space] if space.in_class else []


def read_blind(space: Workspace, model: Model | None) -> None:
    """Draw the tab: a new sample's form, a sample's next passage, or its result. A student needs no model."""
    opened: dict[tuple[str, str], OpenSample | None] = {}
    titles = []
    for each in from_the_class(space):
        opened[(f"class {id(each.owner)} {each.id[0]}", each.id[1])] = each
        titles.append(f"Dealt to the class: {each.id[1]}")
    if model:
        for sample in reversed(model.result.annotations.blind_samples):
            opened[sample.id] = OpenSample(space, model, sample.id)
            names = "; ".join(model.result.names[topic] for topic in topics_of(model.result, sample))
            titles.append(f"{sample.theme} (for {names or 'a topic that this model lacks'})")
        opened[NEW_SAMPLE] = None
        titles.append("A new sample")
    titles = [
        f"{title} ({titles[:at].count(title) + 1})" if title in titles[:at] else title
        for at, title in enumerate(titles)
    ]
    bar = st.container(horizontal=True, vertical_alignment="bottom")
    with bar:
        chosen = (
            opened[NEW_SAMPLE]
            if list(opened) == [NEW_SAMPLE]
            else opened.get(select("Sample", "blind sample", list(opened), titles))
        )
    if not chosen or not (shown := chosen.sample):
        if model:
            _new_sample(space, model)
        return
    if chosen.owner is not space:
        _read(chosen, shown, class_samples.reader_name(space), is_own=False)
        return
    with bar:
        reader = _select_reader(shown)
        sample_tools(chosen, shown, reader)
    _read(chosen, shown, reader, is_own=True)


def _new_sample(space: Workspace, model: Model) -> None:
    result = model.result
    st.write(_WHY)
    options = offered_topics(result) or list(range(result.topic_count))
    first = [view()["topic"] if view().get("topic") in options else options[0]]
    families = dict(enumerate(result.measured_families, result.topic_count))
    if view().get("topic") in families:
        first = list(families[view()["topic"]].topics)
        options = sorted({*options, *first})
    place = f"blind topics {'+'.join(map(str, first))}"
    topics = select_topics("Topics, taken as one", place, result.names, options, first, most=None)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        example = usual_theme(result, topics)
        st.text_input("The theme, in your words", placeholder=example, max_chars=200, **kept("blind theme", ""))
        reason = "Sixty take about half an hour. You can deal more afterwards."
        st.number_input(
            "Passages", SMALLEST_SIZE, LARGEST_SIZE, step=12, width=150, help=reason, **kept("blind size", DEFAULT_SIZE)
        )
        language = select_language(result.corpus) if result.corpus.collection.is_paired else 0

        def start() -> None:
            with reporting():
                theme = view().get("blind theme", "")
                sample = deal(result, topics, theme, view().get("blind size", DEFAULT_SIZE), language)
                space.annotate(model, lambda annotations: annotations.with_sample(sample))
                view().update({"blind sample": sample.id, "blind theme": ""})

        st.button("Deal", type="primary", disabled=not topics, on_click=start)


def _newcomer(sample: BlindSample) -> str:
    taken = {reader.name for reader in sample.readers}
    return next(name for number in count(1) if (name := f"Reader {number}") not in taken)


def _select_reader(sample: BlindSample) -> str:
    """Draw the box for who is reading, whose last choice is someone new."""
    names = [reader.name for reader in sample.readers]
    newcomer = _newcomer(sample)
    titles = [*names, f"{newcomer} (new)" if names else newcomer]
    return select("Reader", f"blind reader {sample.id}", [*names, newcomer], titles, "Reader 1", width=190)


def _read(opened: OpenSample, sample: BlindSample, reader: str, is_own: bool) -> None:
    """Draw a reader's next passage, or the result once they have finished or asked for it."""
    unread = sample.unread(reader)
    peek = f"blind result {sample.id} {reader}"
    if unread and not view().get(peek):
        _next_passage(opened, sample, reader)
        if is_own and any(any(each.codes) for each in sample.readers):
            st.button("See the result so far", type="tertiary", on_click=view().update, args=({peek: True},))
        elif is_own and class_samples.is_dealt(opened):
            st.button("Watch the class’s result", type="tertiary", on_click=view().update, args=({peek: True},))
        return
    if unread:
        st.button("Go on reading", icon=":material/arrow_back:", on_click=view().pop, args=(peek, None))
    else:
        _after_reading(opened, sample, reader, is_own)
    results(opened, reader, is_own)


def _after_reading(opened: OpenSample, sample: BlindSample, reader: str, is_own: bool) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        if is_own:
            another = {f"blind reader {sample.id}": _newcomer(sample)}
            st.button("Hand over to another reader", on_click=view().update, args=(another,))
        else:
            remark("Your answers are in. This is the pooled result so far.")
        back = (opened, reader, len(sample.items) - 1, Code.UNREAD)
        st.button("Take back my last answer", type="tertiary", on_click=_answer, args=back)


def _answer(opened: OpenSample, reader: str, item: int, code: Code) -> None:
    with reporting():
        opened.change(lambda sample: sample.with_codes(reader, {item: code}))


def _next_passage(opened: OpenSample, sample: BlindSample, reader: str) -> None:
    """Each passage has buttons of its own, so that a key pressed twice cannot answer one that was not yet seen."""
    unread = sample.unread(reader)
    item = unread[0]
    key = f"blind-{hash((sample.id, reader))}-{item}"
    with st.container(horizontal=True, vertical_alignment="center"):
        for code, (label, letter) in _ANSWERS.items():
            st.button(label, f"{key}-{code}", shortcut=letter, on_click=_answer, args=(opened, reader, item, code))
        back = (opened, reader, item - 1, Code.UNREAD)
        st.button("Back", f"{key}-back", type="tertiary", shortcut="B", disabled=not item, on_click=_answer, args=back)
        st.progress(1 - len(unread) / len(sample.items))
    with st.container(key="blind-passage"):
        st.html(blind_card(sample, item))
    remark("Press Y or N. Each answer is saved at once, so you can stop and come back.")
