"""Keeps a download until the browser has had time to fetch it."""

from time import monotonic

from streamlit.runtime.media_file_manager import MediaFileManager

_SECONDS = 20


def spare_downloads(files: MediaFileManager) -> None:
    """Make Streamlit's removal of unused files wait, so that a download outlives its click.

    Streamlit deletes a file that was made at a click once any two pages, of any visitors, have been drawn.
    In a class that takes a tenth of a second. Here its removals are kept some seconds apart.
    """
    remove_orphans = files.remove_orphaned_files
    last = monotonic()

    def remove_orphans_seldom() -> None:
        nonlocal last
        if monotonic() - last > _SECONDS:
            last = monotonic()
            remove_orphans()

    files.remove_orphaned_files = remove_orphans_seldom  # type: ignore[method-assign]
