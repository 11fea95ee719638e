"""Keeps a download until the browser has had time to fetch it."""

from time import monotonic

from streamlit.runtime.media_file_manager import MediaFileManager

_SECONDS = 20


def spare_downloads(files: MediaFileManager) -> None:
    """Streamlit deletes a file that was made at a click once any two pages, of any visitors, have been drawn.

    In a class that takes a tenth of a second. Here its sweeps are kept some seconds apart.
    """
    sweep, last = files.remove_orphaned_files, monotonic()

    def sweep_seldom() -> None:
        nonlocal last
        if monotonic() - last > _SECONDS:
            last = monotonic()
            sweep()

    files.remove_orphaned_files = sweep_seldom  # type: ignore[method-assign]
