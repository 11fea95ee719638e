"""Model-written sentences on two subjects in several languages, and collections made of them."""

import csv
import io
import random

#: For each language: a frame with three gaps, and the words of war and of music that fill it.
TONGUES = {
    "en": (
        "It was said that the {} and the {} were not with the {} in this year.",
        "soldiers army artillery battalion general cannon infantry regiment",
        "orchestra concert symphony opera piano violin melody composer",
    ),
    "de": (
        "Es ist nicht so, dass die {} und die {} sich auch mit der {} über etwas zwischen ihnen freuen.",
        "Soldaten Armee Artillerie Bataillon General Kanone Infanterie Regiment",
        "Orchester Konzert Symphonie Oper Piano Violine Melodie Komponist",
    ),
    "fr": (
        "Il est vrai que les {} et les {} ne sont pas toujours avec la {} dans cette affaire.",
        "soldats armée artillerie bataillon général canon infanterie régiment",
        "orchestre concert symphonie opéra piano violon mélodie compositeur",
    ),
    "ru": (
        "Он сказал, что {} и {} ещё не были там, когда это была только {}.",
        "солдаты армия артиллерия батальон генерал канонада инфантерия полк",
        "оркестр концерт симфония опера пианино скрипка мелодия композитор",
    ),
}


def rows(sentences=3, **sizes):
    """Rows of id, text, tongue and subject, which is war and music by turns."""
    draw = random.Random(0)
    made = []
    for code, size in sizes.items():
        frame, *subjects = TONGUES[code]
        for number in range(size):
            text = " ".join(frame.format(*draw.sample(subjects[number % 2].split(), 3)) for _ in range(sentences))
            made.append(
                {"id": f"{code}{number}", "text": text, "tongue": code, "subject": ("war", "music")[number % 2]}
            )
    return made


def table(made):
    """The files of a collection with these rows."""
    stream = io.StringIO()
    writer = csv.DictWriter(stream, list(made[0]))
    writer.writeheader()
    writer.writerows(made)
    return {"texts.csv": stream.getvalue()}
