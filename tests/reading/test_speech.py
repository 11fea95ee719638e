"""Chats, transcripts, captions and plays: what was said, and by whom. All samples are model-written."""

import pytest

from tests.reading.files import load, notices, read, tei, texts

SAID = ["Where did it sail?", "To the harbour.", "What did it carry?", "Barley and wool."]
NAMES = ["Ann Lee", "Tom de Hay"] * 2


def dialogue(turn):
    turns = enumerate(zip(NAMES, SAID, strict=True))
    return "".join(turn.format(name=name, said=said, n=number % 2, t=number) for number, (name, said) in turns)


@pytest.mark.parametrize(
    "turn",
    [
        "14/05/2021, 09:1{t} - {name}: {said}\n14/05/2021, 09:20 - {name}: <Media omitted>\n",
        "5/14/21, 9:1{t}\u202fPM - {name}: {said} <This message was edited>\n5/14/21, 9:20\u202fPM - Ann added you\n",
        "[14.05.21, 09:10:0{t}] {name}: {said}\n\u200e[14.05.21, 09:11:00] {name}: \u200eBild weggelassen\n",
        "14/05/2021,\xa009:1{t}\xa0-\xa0{name}:\xa0{said}\n",
        "[14.5.2021 klo 9.10.0{t}] ~\u202f{name}: {said}\n",
        "14.05.21, 09:1{t} - {name}: IMG-20210514-WA0001.jpg (Datei angehängt)\n{said}\n",
        "{name}, [14.05.21 09:1{t}]\n{said}\n\n",
        "[5/14/2021 9:1{t} AM] {name}\n{said}\n\n",
        "10:00:0{t} From {name} to Everyone:\n\t{said}\n",
        "[10:0{t}] <user{n}> {said}\n[10:09] *** mill has quit\n",
        "[SPEAKER_0{n}]: {said} [laughs]\n",
        "[00:00:0{t}.000 --> 00:00:09.000]  (speaker {n}) {said}\n",
        "[{name}] 10:00:0{t}\n{said} (long pause) (phone rings)\n\n",
        "[{name}] {said}\n",
        *("14 May 2021, 09:1{t} - {name}: {said}\n", "10:00:0{t} Von {name} an Alle:\n\t{said}\n"),
        *("{name} — 05/14/2021 9:1{t} AM\n{said}\n", "{name}  [9:1{t} AM]\n{said}\n\n"),
        *("[{t}.00s -> 9.50s] [{name}] {said}\n", "**{name}:** {said}\n\n", "<{name}> {said}\n", "【{name}】{said}\n"),
        *("00:00:0{t} {name}\n{said}\n", "[00:00:0{t}] - {name}\n{said}\n\n", "{name}\n00:00:0{t}\n{said}\n\n"),
        *("[{name} 00:0{t}] {said}\n", "{name} | 00:0{t}\n{said}\n", "[{name}]\n{said}\n\n", "{name}\n{said}\n\n"),
        *("{name}\t{said}\n", "{name} - {said}\n\n", "user{n}: {said}\n"),
        "{t}\n00:00:0{t},000 --> 00:00:09,000\n[SPEAKER_0{n}]: (softly) {said}\n\n",
        "Speaker {n}\n{said} ((door opens))\n\n",
        "{name}: {said} [inaudible 00:02:20] #00:00:0{t}-5#\n\n",
        "{t}\n00:00:0{t},000 --> 00:00:09,000\n[SPEAKER_0{n}]: {said}\n(DOOR SLAMS)\n\n",
    ],
)
def test_only_what_was_said_is_read_and_the_interviewer_can_be_left_out(turn):
    file = {"a.txt": dialogue(turn)}
    collection = read(file)
    (document,) = collection.documents
    assert document.texts[0].split() == " ".join(SAID).split()
    assert [offset for offset, _ in document.speakers] == list(map(document.texts[0].index, SAID))
    assert ("interviewer",) in [line.values for line in collection.receipt if line.option == "leave_out_speakers"]
    for who in ("interviewer", document.speakers[0][1].upper()):
        answers = read(file, leave_out_speakers=who)
        assert texts(answers)["a"].split() == " ".join(SAID[1::2]).split()
        assert f"turns of {document.speakers[0][1]}: 8 words" in notices(answers)


def test_nobody_is_taken_for_the_interviewer_where_nobody_asks():
    file = {"a.txt": dialogue("{name}: {said}\n").replace("?", ".")}
    collection = read(file, leave_out_speakers="interviewer")
    assert texts(collection) == texts(read(file)) and "No such speaker" in notices(collection)
    assert "interviewer" not in notices(read(file))


def test_fillers_stay_in_the_text_but_are_not_modelled():
    corpus = load({"a.txt": "Um, uh, the ship, erm, sank. Mm-hmm. Uh-huh."}, language="en")
    assert corpus.document_words(0) == ["ship", "sank"] and corpus.documents[0].texts[0].startswith("Um")


def test_a_novel_and_a_diary_keep_their_brackets_and_times():
    novel = "He spoke of the mill (laughter) and [so he thought] of music.\n" + "The ship sailed.\n" * 5
    diary = "".join(f"{day}/05/1921, 09:00 - Walked to the mill.\n" for day in range(1, 6))
    assert texts(read({"a.txt": novel, "b.txt": diary})) == {"a": novel, "b": diary}


@pytest.mark.parametrize(
    "cues",
    [
        ["a", "a\nb", "a\nb\nc", "b\nc\nd", "c\nd\ne", "d\ne\nf\ng\nh"],
        ["a", "a b", "a b c", "a b c d", "a b c d e", "a b c d e f", "a b c d e f g", "a b c d e f g\nh"],
    ],
)
def test_captions_that_roll_or_grow_count_once(cues):
    file = "WEBVTT\n\n" + "".join(f"00:01.000 --> 00:02.000\n{cue}\n\n" for cue in cues)
    assert texts(read({"a.vtt": file}))["a"].split() == list("abcdefgh")


def test_a_play_keeps_its_prologue_its_lines_and_their_numbers():
    front = "<front><titlePage>Printed</titlePage><prologue><sp who='#chorus'><l>hark</l></sp></prologue></front>"
    body = (
        "<body><div><sp><speaker>Ann</speaker><l>ship</l><l n='5'>sea</l><l part='I'>farm</l></sp>"
        "<stage>Exit</stage><sp><speaker>Tom</speaker><l part='F'>mill</l><p>barn</p></sp></div></body>"
    )
    file = {"a.xml": f"<TEI><text>{front}{body}</text></TEI>"}
    collection = read(file)
    (document,) = collection.documents
    text = document.texts[0]
    assert text == "hark\n\nship\nsea\nfarm\n\nmill\n\nbarn" and "“Printed”" in notices(collection)
    assert document.speakers == ((0, "chorus"), (text.index("ship"), "Ann"), (text.index("mill"), "Tom"))
    numbers = {"ship": "4", "sea": "5", "farm": "6", "barn": ""}
    assert document.line_numbers == tuple((text.index(word), number) for word, number in numbers.items())
    assert texts(read(file, leave_out_speakers="Ann"))["a"].split() == ["hark", "mill", "barn"]
    assert not read({"a.xml": tei("<l>ship</l>")}).documents[0].line_numbers
