"""A named Prometheus query. Its reading is as old as the oldest sample behind it."""

import asyncio
import json
import math
from dataclasses import dataclass
from typing import Any

from units.catalogue import Check
from units.checks import http_client, without_secrets
from units.child import MAX_OUTPUT_BYTES
from units.condition import Condition, Measure, State, limited
from units.process import Argv
from units.reading import Basis, Reading, now
from units.runner import READ_SECONDS

MAX_SAMPLE_AGE_SECONDS = 150.0
"""Two scrapes at Prometheus's default interval, and a poll."""
_MOST_QUERY_CHARACTERS = 2000


class _NoValueError(Exception):
    pass


def selectors(query: str) -> tuple[tuple[str, ...], Basis]:
    """The series that a query reads as they are now, and whether it is more than one of them as it stands."""
    import promql_parser as promql

    if len(query) > _MOST_QUERY_CHARACTERS:
        raise ValueError(f"is over {_MOST_QUERY_CHARACTERS:,} characters long. Make it a recording rule")
    try:
        root = promql.parse(query)
    except ValueError as error:
        raise ValueError(f"is not PromQL: {error}") from None
    found = []

    def visit(node: promql.Expr) -> None:
        node = node.vector_selector if isinstance(node, promql.MatrixSelector) else node
        if isinstance(node, promql.VectorSelector) and not (node.offset or node.at):
            found.append(str(node))

    promql.walk(root, visit)
    if not found:
        raise ValueError("reads no current series, so its value would have no age")
    return tuple(dict.fromkeys(found)), Basis.MEASURED if isinstance(root, promql.VectorSelector) else Basis.COMPUTED


@dataclass(frozen=True)
class Query(Check):
    url: str
    query: str
    series: tuple[str, ...]
    basis: Basis
    unit: str = ""
    above: float | None = None
    below: float | None = None
    max_age_seconds: float = MAX_SAMPLE_AGE_SECONDS

    async def check(self) -> Reading[Condition]:
        import httpx

        asked = now()
        # A result carries the query's time. Only timestamp() of a bare selector gives the sample's.
        ages = (f"time() - min(timestamp({selector}))" for selector in self.series)
        try:
            async with asyncio.timeout(READ_SECONDS), http_client() as client:
                # The ages first: a scrape in between then makes the value younger than she says, and never older.
                age = max([await self._value(client, query) for query in ages])
                value = await self._value(client, self.query)
        except _NoValueError as error:
            return Reading(Condition(State.UNKNOWN, error.args[0], output="".join(error.args[1:])), asked)
        except (httpx.HTTPError, httpx.InvalidURL, TimeoutError):
            return Reading(Condition(State.UNKNOWN, "Prometheus did not answer"), asked)
        condition = limited(Measure(value, self.unit), self.above, self.below)
        return Reading(condition, asked - max(age, 0), self.basis, self.max_age_seconds)

    async def _value(self, client: Any, query: str) -> float:
        body = b""
        async with client.stream("GET", f"{self.url.rstrip('/')}/api/v1/query", params={"query": query}) as response:
            async for part in response.aiter_bytes():
                if len(body := body + part) > MAX_OUTPUT_BYTES:
                    raise _NoValueError("the query gives too much")
        if response.status_code != 200:
            raise _NoValueError(f"Prometheus gave status {response.status_code}", body[:500].decode(errors="replace"))
        data = json.loads(body)["data"]
        results = [{"value": data["result"]}] if data["resultType"] == "scalar" else data["result"]
        if len(results) != 1:
            raise _NoValueError("the query gives several series" if results else "Prometheus has no current sample")
        if not math.isfinite(value := float(results[0]["value"][1])):
            raise _NoValueError("the query gives no number")
        return value

    def inspect_argv(self) -> Argv:
        return ("promtool", "query", "instant", without_secrets(self.url), self.query)
