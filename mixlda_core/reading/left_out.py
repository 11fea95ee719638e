"""The kinds of text that are left out unless the user puts them back."""

#: Each kind, with what it covers.
PUT_BACK: dict[str, str] = {}


def _kind(name: str, covers: str) -> str:
    PUT_BACK[name] = covers
    return name


STAGE_DIRECTIONS = _kind("stage-directions", "Those of a play in TEI")
HEADINGS = _kind("headings", "Those of a play in TEI, of any TEI that is cut into units, and within abstracts")
FRONT_MATTER = _kind(
    "front-matter",
    "An edition's title page, preface, cast list, index and other back matter; a title above tagged text",
)
VARIANTS = _kind("variant-readings", "The readings that an editor rejected or corrected")
OUTSIDE_UNITS = _kind("text-outside-units", "What belongs to no speaker, act, scene, chapter or poem")
NOTES = _kind("notes", "Footnotes, comments and glosses")
CAPTIONS = _kind("captions", "The labels of pictures")
DELETIONS = _kind("deletions", "What was struck out, or deleted by a tracked change")
HIDDEN_TEXT = _kind("hidden-text", "What the file's own program does not show")
RUNNING_HEADS = _kind("running-heads", "Headers, footers, page numbers and catchwords")
NAVIGATION = _kind("navigation", "A web page's menus and footer")
BOILERPLATE = _kind("boilerplate", "Lines that open or close file after file; TCP's remarks on gaps")
LICENCES = _kind("licences", "Project Gutenberg's header, credits and licence")
DOWNLOAD_FIELDS = _kind("download-fields", "A news download's cover list, fields and copyright lines")
COPYRIGHT_NOTICES = _kind("copyright-notices", "The copyright line of an abstract; “No abstract available”")
OTHER_COLUMNS = _kind("other-columns", "A table's columns of prose beside its text")
SPEAKER_LABELS = _kind("speaker-labels", "Names and times that open turn after turn")
REMARKS = _kind("remarks", "What a transcriber notes in brackets, such as [laughs]")
CHAT_NOTICES = _kind("chat-notices", "A chat program's own messages, and its stand-ins for pictures")
QUOTED_REPLIES = _kind("quoted-replies", "What a message quotes or forwards")
ATTACHMENTS = _kind("attachments", "Text files that are attached to a message")
HANDLES = _kind("handles", "@name in posts")

#: These are counted but never quoted: they may hold a name that was removed to protect someone.
UNQUOTED = (DELETIONS, HIDDEN_TEXT)
#: The turns of `ReadOptions.leave_out_speakers`, which go only when the user asks.
TURNS = "turns"
