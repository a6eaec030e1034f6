"""From a YAML file to Settings, or to an error that names the file, the line and the fix."""

from pathlib import Path

import yaml
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from channels.text import one_line
from helen.config.section import MisplacedError, Place
from helen.config.settings import Settings
from helen.errors import ConfigError

MAX_BYTES = 1 << 20
MAX_VALUES = 100_000
MAX_DEPTH = 12
_MOST_ERRORS = 10
_EXPECTED = {
    "missing": "is missing. Add it",
    "string_type": "must be one piece of text. Put it in quotes if it has a colon or a bracket",
    "tuple_type": "must be a list, such as [a, b]",
    "dict_type": "must hold indented `key: value` lines",
    "model_type": "must hold indented `key: value` lines",
}


class _LineError(Exception):
    def __init__(self, mark: yaml.Mark | None, message: str) -> None:
        super().__init__(f"{mark.line + 1 if mark else 1}: {message}")


class _Loader(yaml.SafeLoader):
    depth = 0

    def compose_node(self, parent: yaml.Node | None, index: yaml.Node | int | None) -> yaml.Node:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise _LineError(self.get_mark(), f"the nesting is deeper than {MAX_DEPTH} levels")
        node = super().compose_node(parent, index)
        self.depth -= 1
        return node


def read(file: Path) -> Settings:
    try:
        with file.open("rb") as stream:
            source = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise ConfigError(f"{file}: cannot be read: {error.strerror}.") from error
    if len(source) > MAX_BYTES:
        raise ConfigError(f"{file}: is larger than the limit of {MAX_BYTES >> 20} MiB.")

    document = _Document()
    try:
        root = yaml.compose(source, _Loader)
        return Settings.model_validate(root and document.plain(root, ()), context={"folder": file.absolute().parent})
    except yaml.reader.ReaderError as error:
        line = source.count(b"\n", 0, error.position) + 1
        problems = [f"{line}: this is not plain UTF-8 text ({error.reason}). Save the file as UTF-8"]
    except yaml.MarkedYAMLError as error:
        problems = [str(_LineError(error.problem_mark, _syntax(error)))]
    except _LineError as error:
        problems = [str(error)]
    except ValidationError as error:
        problems = [document.explain(details) for details in error.errors()[:_MOST_ERRORS]]
    raise ConfigError(
        "\n".join(one_line(f"{file}:{problem}{'' if problem.endswith('?') else '.'}") for problem in problems)
    )


def _syntax(error: yaml.MarkedYAMLError) -> str:
    if "'\\t'" in (error.problem or ""):
        return "YAML does not allow a tab here. Use spaces"
    if "\u00a0" in getattr(error.problem_mark, "buffer", ""):
        return f"{error.problem}, and the file has non-breaking spaces. Replace them with plain spaces"
    began = f" {error.context} from line {error.context_mark.line + 1}" if error.context_mark else ""
    return f"{error.problem}{began}. Check the indentation, and quote any text that has a colon or a bracket"


class _Document:
    def __init__(self) -> None:
        self._lines: dict[Place, int] = {}
        self._values = 0

    def plain(self, node: yaml.Node, place: Place) -> object:
        """Dicts, lists and text. Left to YAML, `no` would be false, `7:00` 420, and a repeated key silent."""
        self._values += 1
        if self._values > MAX_VALUES or len(place) > MAX_DEPTH:
            raise _LineError(node.start_mark, f"aliases expand past {MAX_VALUES:,} values or {MAX_DEPTH} levels")
        self._lines.setdefault(place, node.start_mark.line + 1)
        if isinstance(node, yaml.ScalarNode):
            return None if node.tag.endswith(":null") else node.value.replace("\u00a0", " ").strip()
        if isinstance(node, yaml.SequenceNode):
            return [self.plain(item, (*place, index)) for index, item in enumerate(node.value)]

        own: dict[str, object] = {}
        merged: dict[str, object] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise _LineError(key.start_mark, "a key must be plain text")
            if key.tag.endswith(":merge"):
                bases = self.plain(value, (*place, "<<"))
                for base in bases if isinstance(bases, list) else [bases]:
                    if not isinstance(base, dict):
                        raise _LineError(key.start_mark, "`<<` takes an alias of a mapping, such as *defaults")
                    merged = base | merged
            elif key.value in own:
                first = self._lines[(*place, key.value)]
                raise _LineError(key.start_mark, f"`{key.value}` is already set on line {first}. Keep one of them")
            elif "\u00a0" in key.value[:1]:
                raise _LineError(key.start_mark, "this line is indented with non-breaking spaces. Use plain spaces")
            else:
                self._lines[(*place, key.value)] = key.start_mark.line + 1
                own[key.value] = self.plain(value, (*place, key.value))
        return merged | own

    def explain(self, details: ErrorDetails) -> str:
        cause = details.get("ctx", {}).get("error")
        place = (
            *(step for step in details["loc"] if step != "[key]"),
            *(cause.place if isinstance(cause, MisplacedError) else ()),
        )
        line = next((self._lines[place[:end]] for end in range(len(place), -1, -1) if place[:end] in self._lines), 1)
        message = str(cause or _EXPECTED.get(details["type"]) or details["msg"].replace("Input should", "must"))
        if details["type"] in ("enum", "literal_error"):
            message += f", not `{details['input']}`"
        return f"{line}: {'.'.join(step for step in place if isinstance(step, str)) or 'the file'}: {message}"
