"""Ask, once, whether the sentence encoder may be downloaded, and then go on with the fit that the user began."""

from collections.abc import Callable

import streamlit as st

from mixlda_core.corpus import Corpus
from mixlda_core.embeddings.encoders import Encoder
from mixlda_ui.state.downloads import keep_download_answer
from mixlda_ui.state.workspace import Workspace


def start_or_offer(space: Workspace, corpus: Corpus, start: Callable[[], None]) -> None:
    """Call `start`: at once, or after a dialog if an encoder that would help has not been offered yet."""
    if encoder := space.vectors.encoder_to_offer(corpus, space.settings):
        _offer(encoder, start)
    else:
        start()


@st.dialog("Better topics, for one download?")
def _offer(encoder: Encoder, start: Callable[[], None]) -> None:
    st.write(
        "A sentence encoder knows what texts mean, even when they share no words. It finds better topics in a small "
        "collection, and far better ones in short texts or in several languages."
    )
    st.write(
        f"It is one download of **{encoder.megabytes} MB** from huggingface.co, and then runs on this computer. "
        "**None of your text is sent.**"
    )
    st.caption("You are asked only once. You can change your mind under Embeddings, on the Train page.")
    with st.container(horizontal=True):
        is_wanted = st.button("Download and go on", type="primary", icon=":material/download:")
        is_declined = st.button("Go on without it")
    if is_wanted or is_declined:
        keep_download_answer(encoder, is_wanted)
        start()
        st.rerun()
