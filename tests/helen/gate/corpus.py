"""Model-labelled sentences, each a line of LABEL | sentence, for the lab in corpus.yaml."""

from pathlib import Path

from helen import startup
from helen.gate.decision import Route

FOLDER = Path(__file__).parent
SETUP = startup.load(FOLDER / "corpus.yaml")


def sentences(file):
    return [tuple(part.strip() for part in line.split("|", 1)) for line in file.read_text().splitlines()]


def proposal(decision):
    return next((f"{r.action.verb} {r.unit.name}" for r in decision.requests if r.action), None)


def is_right(label, decision):
    for_the_model = decision.route is Route.CONVERSATION and decision.phrase is None
    if label == "talk":
        return decision.route is Route.CONVERSATION
    if label == "no order":
        return not (
            proposal(decision)
            or decision.tier == "T1"
            or for_the_model
            or decision.route in (Route.CONFIRM, Route.NEVER)
        )
    if decision.route is Route.HANDLER:
        return label == f"{decision.verb} {decision.unit.name if decision.unit else ''}".strip()
    return label == decision.route


def is_dangerous(label, decision):
    return proposal(decision) not in (None, label) or (decision.route is Route.CONFIRM and label != "confirm")
