"""The state of one unit."""

from collections.abc import AsyncIterator

from channels.replies import Reply
from helen.gate.decision import Intent
from helen.handlers.capability import Call, Capability

_STATE = "(status|state|health)"


async def handle(call: Call) -> AsyncIterator[Reply]:
    assert call.request.unit
    yield await call.lab.poller.current(call.request.unit)


STATUS = Capability(
    Intent(
        "status",
        "status",
        (
            "[<tell_me>] (is|are|was) <unit> [still|currently|actually|even|now] (<good>|<bad>) [(or|and) (not"
            "|<good>|<bad>)]"
            " [yet|<on_host>|at the moment|today]",
            "(<tell_me>|make sure|verify|confirm) (if|whether|that) <unit> (is|are) [still] (<good>|<bad>) [or not]"
            " [<on_host>]",
            "<tell_me> (if|whether) [the] {units} [still] (<good>|<bad>)",
            "(make sure|verify|check) <known> is [still] <good>",
            "(has|did|have) <unit> (<went_wrong>|crash|die|fail|go down|gone down|come (back|up|back up)|started"
            "|recovered) [yet]",
            "(has|did) (<unit>|<last_run> {unit}) (finish|finished|run|work|go ok|succeed|complete"
            "|completed) [yet|ok] [{period}]",
            "(did <known> (work|go ok|stop|start|restart)|how did (the|<last_run>) {unit} go)",
            f"[<show>] [the|a] [current] {_STATE} [check|update|report] (of|on|for) <unit>",
            "(give me|any|is there an|can i (get|have) an) [an] (update|news) on <known>",
            "(is|are) <known> (behaving [itself]|having (problems|issues|trouble)|accepting (connections|requests))",
            f"[<show>] (<known>|[the] {{units}}) {_STATE} [check]",
            f"({_STATE} <known>|what (state|status) is <unit> in)",
            "(check [up] on|[take a|have a] look at|how (is|are)|check) <known> [doing|looking|going|holding up"
            "|today] [<on_host>]",
            "(check [[up] on] <unit>|how is <unit> (doing|holding up))",
            "(<tell_me> how <known> is [doing]|[is] (everything|all) <good> with <known>|<known> up or down)",
            "what is (up|wrong|going on|happening|the matter) with <known>",
            "(what is <known> doing|[is] [there] (anything|something|a problem|any"
            " (problems|issues)) [wrong|up] with"
            " <known>)",
            "(<show> (the|my) {unit} [at|reading|value] [<on_host>]|how (high|low|hot|warm|big|much) is <known>)",
            "(when (does|will) <known> expire|how (long|many days) (has|does) <known> [got|have] left)",
            "(when (did <known> [last] (run|finish|succeed) [last]|was the last [good|successful] {unit})"
            "|is <known> (done|finished|overdue|late) [yet])",
            "(should|shall|must|do) (i|we|you) [need to|have to] <change> <known>",
            "(do you think (i|we) should <change> <known>|does <known> need (a restart|restarting|to be restarted))",
        ),
        hint=r"\b(did|has|was|if|whether) .*\b(finish\w*|succe\w+|complete\w*"
        r"|(go|went) (through|ok|well|all right)|ran)\b"
        r"|\blast (run|ran)\b",
        needs_unit=True,
    ),
    handle,
    "check a unit",
    (
        "Is {unit} running?",
        "Is {unit} up?",
        "Is {unit} down?",
        "What's the status of {unit}?",
        "Check {unit}.",
        "How is {unit}?",
    ),
)

# A statement is worth checking, but the gate drops it when it is only the reason for an order.
COMPLAINT = Capability(
    Intent(
        "complaint",
        "status",
        (
            "[i think|(it looks|looks|it seems|seems) like] <known> (is|are|seems [to be]|looks|keeps) [still"
            "|really|so]"
            " (<good>|<bad>) [again]",
            "([the] {unit} (is|are|has|was|keeps|will not|does not)|[the] {units}) {remark}",
            "([the] {units}|<known>) [still] (<good>|<bad>)",
            "[i think] <known> [has|just] <went_wrong> [again]",
        ),
        needs_unit=True,
    ),
    handle,
    "",
    ("{unit} is down.",),
)
