from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage

from mixlda_ui.server import downloads


def test_a_download_outlasts_other_visitors_clicks_and_is_then_deleted(monkeypatch):
    now, files = [0], MediaFileManager(MemoryMediaFileStorage("/media"))
    monkeypatch.setattr(downloads, "monotonic", lambda: now[0])
    downloads.spare_downloads(files)
    name = files.execute_deferred(files.add_deferred(lambda: b"table", "text/csv", "button")).removeprefix("/media/")
    for now[0] in range(100):
        files.remove_orphaned_files()
        assert now[0] > 20 or files.read_file(name)
    assert not files.read_file(name)
