import re

import pytest
from matplotlib.figure import Figure
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from coursekit.cli.slides.deck import Deck, split_heading
from coursekit.cli.slides.figures import ROOM, SMALLEST_TEXT, as_svg
from coursekit.cli.slides.labels import LABEL

TAGGED = {"tags": ["slide"]}
PRINTED = new_output("stream", text="3")


def live(kind, is_prediction=False):
    return new_output("display_data", metadata={LABEL: {"kind": kind, "is_prediction": is_prediction}})


def showing(*outputs, **details):
    return new_code_cell("anything()", outputs=list(outputs), **details)


def slides_of(*cells):
    deck = Deck()
    return [slide for cell in cells for slide in deck.slides_for(cell)]


def test_the_slides_are_what_is_live_and_what_is_tagged_under_the_headings_before_them():
    slides = slides_of(
        new_code_cell("labs.risk()", outputs=[PRINTED]),
        new_markdown_cell("## First\n\n### An idea\n\nIts text.", metadata=TAGGED),
        showing(live("question", is_prediction=True)),
        new_markdown_cell("### The answer\n\n```\n## a comment\n```"),
        showing(PRINTED, live("lab"), live("lab")),
        new_markdown_cell("## Second"),
        showing(PRINTED, metadata=TAGGED),
    )
    assert [(slide.kind, slide.section, slide.heading) for slide in slides] == [
        ("idea", "First", "An idea"),
        ("question", "First", "First"),
        ("figure", "First", "The answer"),
        ("lab", "First", "The answer"),
        ("lab", "First", "The answer"),
        ("figure", "Second", "Second"),
    ]


def test_a_prediction_returns_after_the_lab_that_tests_it():
    predict, check, lab = showing(live("question", True)), showing(live("question")), showing(live("lab"))
    idea, section = new_markdown_cell("An idea.", metadata=TAGGED), new_markdown_cell("## Next")

    def tests(*cells):
        return [place for place, slide in enumerate(slides_of(*cells)) if slide.tests_prediction]

    assert tests(predict, idea, lab, lab) == [2]
    assert tests(check, lab) == tests(predict, check, lab) == tests(predict, section, lab) == []


def test_an_exercise_comes_with_its_statement():
    [slide] = slides_of(new_markdown_cell("## 1.2 Choose\nWhich one?"), showing(live("exercise")))
    assert (slide.heading, slide.prose) == ("1.2 Choose", "Which one?")


def test_an_error_ends_the_slides_unless_it_is_meant():
    error = new_output("error", ename="ValueError", evalue="", traceback=[])
    meant = showing(error, metadata={"tags": ["raises-exception"]})
    assert [slide.kind for slide in slides_of(meant, showing(error))] == ["failed"]


def test_an_idea_is_headed_by_the_last_of_its_opening_headings():
    assert split_heading("## First\n\n### Part\nAn idea.\n### More") == ("Part", "An idea.\n### More")
    assert split_heading("An idea.") == ("", "An idea.")


def test_every_word_and_tick_of_a_figure_is_large_enough():
    figure = Figure((14, 4), layout="constrained")
    left, right = figure.subplots(1, 2)
    left.plot([0, 1e6], [3, 4], label="a line")
    left.legend()
    figure.colorbar(right.imshow([[1, 2]]), label="loss")
    points = [100 * float(scale) for scale in re.findall(r"scale\(([\d.]+) -\1\)", as_svg(figure))]
    assert len(points) > 15
    assert min(points) / 72 * ROOM[0] / 14 == pytest.approx(SMALLEST_TEXT, abs=0.01)
