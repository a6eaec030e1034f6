"""The replies whose first words are worth having ready, likeliest first."""

from collections.abc import Iterator

from channels.phrases import Phrase
from channels.replies import Abilities, Ability, Overview, Proposal, Reply, Standing, Started, Status, Which
from units.action import Action
from units.catalogue import Verb
from units.condition import Condition, State
from units.reading import Reading, now


def likely_replies(overview: Overview, abilities: tuple[Ability, ...]) -> Iterator[Reply]:
    """These are for their opening clause alone, which holds no age, and are never shown or played as they are."""
    units = [status.unit for status in overview.statuses]
    actions = [Action(verb, unit) for verb in Verb for unit in units if verb in unit.allow]
    yield from (Status(status.unit, Reading(status.reading.value, now())) for status in overview.statuses)
    yield from map(Proposal, actions)
    yield Overview(tuple(Status(unit, Reading(Condition(State.RUNNING), now())) for unit in units))
    yield from (Abilities(abilities), Abilities(abilities, refusing=True))
    yield from map(Standing, Phrase)
    yield from map(Started, actions)
    yield from (Which(action.verb, (action.unit,)) for action in actions)
    yield from (Which("status", (unit,)) for unit in units)
    for state in (State.RUNNING, State.STOPPED, State.FAILED):
        yield from (Status(unit, Reading(Condition(state), now())) for unit in units)
