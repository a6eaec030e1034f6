"""The one table of what Helen can do. The gate, the spoken list and docs/commands.md are all made from it."""

from channels.replies import Ability
from helen.handlers import (
    abilities,
    advice,
    change,
    clock,
    disk,
    history,
    jobs,
    machine,
    muting,
    notes,
    nudge,
    overview,
    past,
    recall,
    report,
    status,
)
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
    report.REPORT,
    past.WHY,
    past.CHANGED,
    past.CRASHES,
    jobs.NEXT_RUN,
    jobs.WATCH,
    disk.FILLING,
    machine.MEMORY,
    machine.MEMORY_USERS,
    machine.LOAD,
    machine.TEMPERATURE,
    machine.UPTIME,
    nudge.CHECK_NOW,
    nudge.WAKE,
    muting.MUTE,
    muting.MUTE_OVERNIGHT,
    muting.ACKNOWLEDGE,
    muting.UNMUTE,
    muting.MUTED,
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
_MOST_EXPECTED_HOSTS = 8


def offered(catalogue: Catalogue, has_notes: bool) -> tuple[Ability, ...]:
    """What she can do with this configuration: a verb that no unit allows is not on the list."""
    result, wakeable = [], [host for host in catalogue.hosts if host.mac]
    for capability in TABLE:
        verb = capability.intent.change
        units = catalogue.allowing(verb) if verb else catalogue.units
        if (
            not capability.summary
            or (capability.intent.needs_unit and not units)
            or (capability is notes.NOTES and not has_notes)
            or (capability is nudge.WAKE and not wakeable)
        ):
            continue
        host = (wakeable or catalogue.hosts)[-1]
        example = capability.examples[0].format(unit=units[0].name if units else "it", host=host.name)
        names = tuple(unit.name for unit in units) if verb else ()
        result.append(Ability(capability.summary, example, Tier.T2 if verb else capability.intent.tier, names))
    return tuple(result)


def expected_sentences(catalogue: Catalogue) -> list[str]:
    """For hearing, which fills in {unit} itself."""
    hosts = [host.name for host in catalogue.hosts[:_MOST_EXPECTED_HOSTS]]
    sentences = (example.replace("{host}", host) for row in TABLE for example in row.examples for host in hosts)
    return list(dict.fromkeys(sentences))
