"""What keeps controls and state together holds for every page."""

import re
from pathlib import Path

import mixlda_ui

BINDS = re.compile(r"\b(bound|kept|select|setting|\w+_choice)\(|\*\*\w+")


def test_no_control_is_bound_inside_streamlits_own_popover():
    """Its widgets do not exist in the browser until it is opened. `binding.popover` allows for that."""
    for path in Path(mixlda_ui.__file__).parent.rglob("*.py"):
        for _, body in re.findall(r"( +)with st\.popover\(.*\n((?:\1 .*\n)+)", path.read_text(encoding="utf-8")):
            assert not BINDS.search(body), path
