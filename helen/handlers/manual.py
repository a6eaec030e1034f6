"""Prints docs/commands.md from the table. Run by `make docs`."""

from helen.handlers import TABLE

_HEAD = """\
# Commands

Generated from the table in `helen/handlers/` by `make docs`. Say "Hey Helen" or "Helen" first, or type the sentence
with `helen ask`. These are examples: [talking.md](talking.md) says what else she follows.

| Tier | Verb | In her words, "I can ..." | Say |
|---|---|---|---|
"""
_FOOT = """
T0 is answered at once. T1 changes nothing durable: she acts, and then says so. T2 needs the verb in the unit's `allow`,
and then a yes; without the `allow` it is T3, and is refused.
`helen capabilities` prints this list for your configuration, with every command that she can run.
"""


def manual() -> str:
    rows = [
        f"| {'T2' if row.intent.change else row.intent.tier} | `{row.intent.verb}` | {row.summary} | "
        + " / ".join(example.format(unit="Jellyfin", host="atlas") for example in row.examples)
        + " |\n"
        for row in TABLE
        if row.summary
    ]
    return _HEAD + "".join(rows) + _FOOT


if __name__ == "__main__":
    print(manual(), end="")
