"""The one table of what Helen can do. The gate, the spoken list and docs/commands.md are all made from it."""

from channels.replies import Ability
from helen.handlers import abilities, advice, change, clock, disk, history, notes, overview, recall, status
from helen.handlers.capability import Capability
from units.action import Tier
from units.catalogue import Catalogue

TABLE: tuple[Capability, ...] = (
    status.STATUS,
    change.RESTART,
    overview.OVERVIEW,
    disk.DISK,
    change.START,
    change.STOP,
    change.RUN,
    history.HISTORY,
    history.OUTCOME,
    advice.COST,
    advice.HOW,
    notes.NOTES,
    clock.TIME,
    clock.DATE,
    recall.REPEAT,
    recall.MORE,
    recall.AGE,
    recall.SHOW,
    abilities.ABILITIES,
    status.COMPLAINT,
)
INTENTS = tuple(capability.intent for capability in TABLE)


def offered(catalogue: Catalogue, has_notes: bool) -> tuple[Ability, ...]:
    """What she can do with this configuration: a verb that no unit allows is not on the list."""
    result = []
    for capability in TABLE:
        verb = capability.intent.change
        units = catalogue.allowing(verb) if verb else catalogue.units
        if (
            not capability.summary
            or (capability.intent.needs_unit and not units)
            or (capability is notes.NOTES and not has_notes)
        ):
            continue
        example = capability.examples[0].format(unit=units[0].name if units else "it")
        names = tuple(unit.name for unit in units) if verb else ()
        result.append(Ability(capability.summary, example, Tier.T2 if verb else Tier.T0, names))
    return tuple(result)
