"""The report, on request."""

from collections.abc import AsyncIterator

from channels.replies import Reply
from helen.gate.decision import Intent
from helen.handlers.capability import Call, Capability

_REPORT = "[morning|evening|lab|daily|full|latest|usual|seven oclock] (report|briefing|rundown|summary)"


async def handle(call: Call) -> AsyncIterator[Reply]:
    yield call.lab.reporter.on_request(await call.lab.poller.overview())


REPORT = Capability(
    Intent(
        "report",
        "report",
        (
            "[<show>|give us|run [me] through|<i_want>|can i (have|get|hear)|let us (have|hear)|read out|time for"
            "|what is in] [the|my|a|your"
            f"|todays|this mornings] {_REPORT}",
            "(brief me|catch me up)",
        ),
        hint=r"\b(briefing|(the|my|your|lab|daily|morning|evening|todays) (report|rundown))$",
    ),
    handle,
    "give the report",
    ("Give me the report.",),
)
