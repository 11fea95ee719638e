"""Leaving out the interviewer, and overruling a file's format."""

from playwright.sync_api import expect

from tests.reading.test_speech import dialogue


def test_the_reading_of_a_transcript_can_be_changed_and_outlasts_a_reload(user):
    user.upload("talk.txt", dialogue("[SPEAKER_0{n}]: {said} [laughs]\n").encode())
    user.click("Leave out the interviewer")
    user.sees("You left out the turns of SPEAKER_00")
    user.unfold("What else was left out or guessed")
    user.sees("Remarks left out")
    user.open()
    user.tab("Columns and reading")
    user.sees("The interviewer, whoever asks")
    user.click("Bring their turns back")
    user.sees("talk, begins: “Where did it sail?")
    user.page.get_by_role("combobox", name="Format, if it was misread").click()
    user.page.get_by_role("option", name="Chat", exact=True).click()
    user.sees("No message with its time was found")


def test_a_guessed_encoding_is_mended_from_its_notice(user):
    user.upload("list.txt", "The ship sailed to the m\u0142yn with wheat.".encode("windows-1250"))
    user.click("Check the letters")
    user.sees("m³yn")
    user.click("Central European")
    expect(user.page.get_by_text("is a guess")).to_have_count(0)
    user.tab("Before and after")
    user.sees("m\u0142yn")
