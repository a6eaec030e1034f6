"""The alert renderer: up to four lines, each of which makes sense on a locked phone."""

from channels import replies as r
from channels.command import by_hand
from channels.telemetry import telemetry
from channels.text import MAX_ALERT_LINES, Alert


def alert(reply: r.Reply, at: float) -> Alert:
    lines = [telemetry(reply, at).text]
    match reply:
        case r.GaveUp(action):
            lines += ["Helen saw no lasting cure, so she has stopped trying. To try by hand:", by_hand(action)]
        case r.Overview():
            lines += [telemetry(found, at).text for found in reply.findings(at)]
    return Alert("\n".join("\n".join(lines).splitlines()[:MAX_ALERT_LINES]))
