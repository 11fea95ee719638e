"""Leaving out the interviewer, and overruling a file's format."""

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
