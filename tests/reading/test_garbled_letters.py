"""Letters that were garbled are mended, and those that only look so are left alone."""

import pytest

from mixlda_core.reading.cleanup.garbled import MENDED, mended_work
from mixlda_core.reading.work import Work


@pytest.mark.parametrize("broken", ["Groß¬ macht", "grüß¬\nte", "RÉ¬ PUBLIQUE"])
def test_a_word_that_a_line_end_broke_is_not_taken_for_garbled(broken):
    sound = Work(f"THÉÂTRE, 5 €. Die {broken} kam.")
    assert mended_work(sound) == sound
    mended = mended_work(Work(f"Im cafÃ© saÃŸ die {broken} gern."))
    assert mended.text == f"Im café saß die {broken} gern." and MENDED in mended.notices
