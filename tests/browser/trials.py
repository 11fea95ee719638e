"""A small made-up corpus of trials, with columns to filter by."""

import random

WORDS = {
    "Burglary": "window door night candle lock house chamber key crowbar lantern",
    "Forgery": "bank note signature cheque ink clerk ledger bill seal paper",
    "Poaching": "sheep field hedge farmer snare rabbit meadow gate shepherd dog",
}
VERDICTS = ("Guilty", "Acquitted")
COUNT = 48


def trial_text(number):
    words = list(WORDS.values())[number % 3].split()
    return " ".join(random.Random(number).choices(words, k=24)) + "."


def trials_csv():
    rows = (
        f"t{number},{1750 + number},{list(WORDS)[number % 3]},{VERDICTS[number % 2]},{trial_text(number)}"
        for number in range(COUNT)
    )
    return "\n".join(["id,date,offence,verdict,text", *rows]).encode()


def judges_csv():
    return "\n".join(["id,judge", *(f"t{number},{'EM'[number % 4 // 2]}" for number in range(COUNT))]).encode()
