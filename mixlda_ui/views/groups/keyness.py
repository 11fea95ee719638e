"""What sets a group's words apart, in the whole texts or within one topic."""

from functools import partial

import streamlit as st

from mixlda_core.analysis.groups.differences import Contrast
from mixlda_core.analysis.words.agreement import word_as_query
from mixlda_core.analysis.words.keyness import Keyness, lacks_the_topic, word_keyness
from mixlda_core.export import captions, claims
from mixlda_core.export import keyness as wording
from mixlda_core.export.findings import Finding
from mixlda_core.figures.groups import ranked_differences
from mixlda_ui.state.workspace import Model, Workspace
from mixlda_ui.views.export.keeping import Exhibit, exhibit
from mixlda_ui.views.groups.differences import TITLE as DIFFERENCES
from mixlda_ui.views.groups.differences import choose_sides
from mixlda_ui.views.groups.subsets import scope_bar
from mixlda_ui.views.groups.word_lists import looking_at_words, uses_among
from mixlda_ui.widgets.display import download_csv
from mixlda_ui.widgets.headings import offered_topics
from mixlda_ui.widgets.notices import notice, remark
from mixlda_ui.widgets.session import kept, select, view

TITLE = "Its words"
_CHOSEN = "key word"
_WHOLE = -1
_MOST_LISTED = 500
_WITHIN_HELP = "Within a topic, you see how the groups word it, whichever of them says more of it."
_HOW_TO_READ = (
    "A whisker is a 95% interval. It counts units and not uses, so one book’s favourite word is no finding. Click a "
    "mark to read its word."
)


def group_words(space: Workspace, model: Model) -> None:
    """Draw the tab that says which words set a group apart."""
    scope, groups, group, against = choose_sides(scope_bar(space, model, with_unit=True))
    result = scope.result
    topics = offered_topics(result)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        titles = ["The whole texts", *(result.names[each] for each in topics)]
        within = select("Within", "words within", [_WHOLE, *topics], titles, width=420, help=_WITHIN_HELP)
        topic = None if within == _WHOLE else within
        modelled_only = topic is None and not st.toggle("Stop words and names too", **kept("all key words", False))
    with st.spinner("Testing each word"):
        keyness = word_keyness(scope, groups, topic, (group, against) if against else None)
    if group not in keyness.differences.names:
        raise lacks_the_topic(scope, within, group)
    row = keyness.differences.names.index(group)
    whole = Contrast(keyness.differences, row)
    verdict = wording.verdict(keyness, row, modelled_only)
    notice(verdict, "info" if whole.is_tested else "warning")
    remark(claims.joined(wording.counting_note(keyness), captions.difference_omissions(keyness.differences)))
    if doubt := claims.doubt_about_units(whole.scope):
        notice(doubt, "warning")
    table = partial(keyness.table, [row])
    words = wording.shown_words(keyness, row, modelled_only)
    if not words:
        download_csv(lambda: whole.scope.stamped(table()), "word_differences")
        return
    contrast = keyness.contrast(row, words)
    figure = ranked_differences(contrast, range(len(words)), wording.within(keyness))
    finding = Finding((), verdict, contrast.differences, [row], can_be_retested=False, uses_model=topic is not None)
    drawn = wording.reading_note(keyness, row)
    remark(drawn)
    caption = wording.caption(keyness, whole.names, claims.joined(verdict, drawn))
    shown = Exhibit("key-words", figure, caption, "word_differences", table, wording.methods(keyness), finding=finding)
    names = [keyness.counts.words[each] for each in words]
    exhibit(space, model, whole.scope, shown, _HOW_TO_READ, lambda mark: view().update({_CHOSEN: names[mark]}))
    _one_word(space, model, keyness, row, modelled_only)


def _one_word(space: Workspace, model: Model, keyness: Keyness, row: int, modelled_only: bool) -> None:
    more, less = keyness.leading(row, modelled_only)
    places = {keyness.counts.words[each]: each for each in more[:_MOST_LISTED] + less[:_MOST_LISTED]}
    st.subheader("One word", anchor=False)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        word = select("Word", _CHOSEN, list(places), list(places), width=260)
        contrast = keyness.contrast(row, [places[word]])
        usual = int(contrast.difference.value[0] < 0)
        side = select("Read its uses in", f"uses of {word}", (0, 1), contrast.names, usual, width=260)
        query = word_as_query(model.result, word)
        if query and keyness.topic is None:
            its_chart = {**looking_at_words(query), "groups tab": DIFFERENCES}
            st.button(f"See it in each {contrast.scope.noun}", on_click=view().update, args=(its_chart,))
    notice(claims.topic_claim(contrast, 0))
    if query:
        uses_among(space, model, contrast.scope, query, contrast.sides[side], keyness.topic)
