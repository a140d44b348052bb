from collections.abc import Mapping, Sequence
from typing import TypedDict

import traitlets

from mdscore import InputError

from ._kit.scenes import Scene
from ._kit.widget import Widget, bundle


class Answer(TypedDict):
    answer: str
    right: bool
    why: str


class Question(TypedDict):
    text: str
    choices: list[Answer]


class QuizScene(Scene):
    questions: list[Question]


class Quiz(Widget):
    """Self-check questions that explain every answer, right or wrong.

    The trait ``answers`` holds the position of the choice made for each question, or None.

    Parameters
    ----------
    questions
        For each question, its choices as (answer, whether it is right, why).
    """

    _esm = bundle("quiz")
    answers: traitlets.List[int | None] = traitlets.List().tag(sync=True)

    def __init__(self, questions: Mapping[str, Sequence[tuple[str, bool, str]]]) -> None:
        posed: list[Question] = []
        solved = []
        for text, choices in questions.items():
            right = [f"{answer}. {why}" for answer, is_right, why in choices if is_right]
            if not right:
                raise InputError(f"The question {text!r} has no right answer.")
            posed.append({"text": text, "choices": [{"answer": a, "right": r, "why": w} for a, r, w in choices]})
            solved.append(f"{text} {right[0]}")
        scene: QuizScene = {"title": "Self-check", "description": " ".join(solved), "questions": posed}
        super().__init__(_scene=scene, answers=[None] * len(posed))
