"""A JSON Schema of the file, for editors. It allows what the reader allows, which is more than the types say."""

from typing import Any

from helen.config.settings import Settings

_SCALAR = {"type": ["string", "number", "boolean"]}


def json_schema() -> dict[str, Any]:
    schema = _loosened(Settings.model_json_schema())
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema, "title": "Helen's configuration"}


def _loosened(node: dict[str, Any]) -> dict[str, Any]:
    """One value may stand for a list, a section may be empty, and a choice may be in any case."""
    result = {key: value for key, value in node.items() if key not in ("title", "description", "format")}
    for key in {"properties", "$defs"} & result.keys():
        result[key] = {name: _loosened(inner) for name, inner in result[key].items()}
    for key in ("items", "additionalProperties"):
        if isinstance(result.get(key), dict):
            result[key] = _loosened(result[key])
    if "anyOf" in result:
        result["anyOf"] = [_loosened(option) for option in result["anyOf"]]
    if "$ref" in result or result.get("default", 0) is None:
        result.pop("default", None)
    if "enum" in result and "cpu" not in result["enum"]:
        result["enum"] = [*result["enum"], *(choice.capitalize() for choice in result["enum"])]
    match result.get("type"):
        case "array":
            is_a_choice = "$ref" in result["items"]
            return {
                "anyOf": [
                    result,
                    result["items"],
                    {"type": "string", "pattern": ","} if is_a_choice else _SCALAR,
                    {"type": "null"},
                ]
            }
        case "object":
            result["type"] = ["object", "null"]
    return result
