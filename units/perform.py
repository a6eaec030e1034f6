"""Runs an action once, then watches the unit until the result can be seen."""

import asyncio
from collections.abc import Awaitable, Callable

from units import runner
from units.action import Action, Outcome, Verdict
from units.catalogue import Unit, Verb
from units.condition import Condition, State
from units.reading import Reading, now

Look = Callable[[Unit], Awaitable[Reading[Condition]]]
_DOWN = (State.FAILED, State.CRASHING, State.STOPPED, State.MISSING)


async def perform(action: Action, before: Reading[Condition], look: Look) -> Outcome:
    unit, argv = action.unit, action.argv
    recover = unit.kind.recover_argv()
    if recover and before.value.state is State.FAILED and action.verb is not Verb.STOP:
        await runner.run(unit.host, recover, unit.kind.timeout_seconds)
    acted = now()
    ran = await runner.run(unit.host, argv, unit.kind.timeout_seconds)
    rested = now() + unit.kind.rest_seconds

    if ran.status == 0:
        verdict, after, cause = await _watch(action, before.value, look)
    else:
        after = await look(unit)
        if ran.status is None:
            verdict, cause = Verdict.UNKNOWN if ran.began else Verdict.FAILED, ran.trouble
        else:
            died = after.value.state.is_fault and after.value.invocation != before.value.invocation
            verdict, cause = Verdict.FAILED, "" if died else f"the command exited with status {ran.status}"
    # No other action on the unit can begin until this one returns.
    await asyncio.sleep(rested - now())
    return Outcome(action, verdict, before, after, acted, cause, ran.stderr)


async def _watch(action: Action, before: Condition, look: Look) -> tuple[Verdict, Reading[Condition], str]:
    unit, stopping = action.unit, action.verb is Verb.STOP
    began = now()
    deadline = began + unit.settle_seconds + unit.ready_seconds
    run = ""
    steady_since: float | None = None
    while True:
        reading = await look(unit)
        state, invocation = reading.value.state, reading.value.invocation
        is_new = invocation not in ("", before.invocation)

        if stopping:
            if steady_since is not None and not action.is_met_by(state) and state is not State.UNKNOWN:
                return Verdict.FAILED, reading, "it came back by itself"
            steady = action.is_met_by(state)
        else:
            if state in _DOWN and (is_new or run or action.verb is not Verb.RUN):
                return Verdict.FAILED, reading, ""
            if run and is_new and invocation != run:
                return Verdict.FAILED, reading, "it died and was started again"
            if is_new and state is State.FINISHED:
                return Verdict.VERIFIED, reading, ""
            if run and state is State.IDLE:
                return Verdict.UNKNOWN, reading, "it ended and left no result"
            if state is State.WORKING:
                deadline = now() + unit.ready_seconds
            run = invocation if is_new else run
            steady = is_new and state in (State.RUNNING, State.UNHEALTHY)

        steady_since = (steady_since or now()) if steady else None
        if steady_since and reading.taken - steady_since >= unit.settle_seconds and action.is_met_by(state):
            return Verdict.VERIFIED, reading, ""
        if now() > deadline and not (steady and action.is_met_by(state)):
            return _out_of_time(reading, stopping, is_new)
        # Often at first, to catch a short job's run; seldom once it proves long.
        await asyncio.sleep(min(0.05 + (now() - began) / 20, 5.0))


def _out_of_time(reading: Reading[Condition], stopping: bool, is_new: bool) -> tuple[Verdict, Reading[Condition], str]:
    state = reading.value.state
    if state in (State.UNKNOWN, State.STARTING, State.STOPPING):
        return Verdict.UNKNOWN, reading, ""
    if stopping or is_new:
        return Verdict.FAILED, reading, ""
    return Verdict.UNKNOWN, reading, "I saw no new run"
