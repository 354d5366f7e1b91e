"""YAML, with each value as it was typed: loaded as usual, `9:30` is 570 and `10.50` is 10.5."""

from collections.abc import Iterator

import yaml

from voicerag.documents.text.data_fields import Record, Value
from voicerag.documents.text.data_tree import MAX_CHARACTERS, data_nodes, data_text, record_of
from voicerag.documents.tree import Node, Omission, Unreadable

_MERGE, _NULL = "tag:yaml.org,2002:merge", "tag:yaml.org,2002:null"
_MOST_REPEATED_VALUES = 20_000


def read(data: bytes) -> Iterator[Node]:
    text = data_text(data)
    try:
        # Composing makes no objects, so no tag can run code.
        nodes = list(yaml.compose_all(text, yaml.SafeLoader))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise Unreadable(
            f"line {line} is not valid YAML ({error.problem}); indent with spaces, and put "
            "quotation marks round a value that holds a colon"
        ) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise Unreadable(f"line {line} has a control character; remove it") from None
    expander = _Expander()
    yield from data_nodes([value for value in map(expander.value, nodes) if value])
    yield from expander.omissions


class _Expander:
    """Writes out aliases, up to a limit: a few lines of them can stand for gigabytes."""

    def __init__(self) -> None:
        self.omissions: list[Omission] = []
        self._seen: set[int] = set()
        self._repeats = self._repeated_characters = 0

    def value(self, node: yaml.Node) -> Value:
        if id(node) in self._seen:
            self._repeats += 1
            self._repeated_characters += len(node.value)
        self._seen.add(id(node))
        if self._repeats > _MOST_REPEATED_VALUES or self._repeated_characters > MAX_CHARACTERS:
            raise Unreadable("its aliases repeat too much; write out the values that callers need")
        if isinstance(node, yaml.SequenceNode):
            return [self.value(each) for each in node.value]
        if isinstance(node, yaml.MappingNode):
            return self._record(node)
        return "" if node.tag == _NULL else str(node.value)

    def _record(self, node: yaml.MappingNode) -> Record:
        merged: Record = {}
        pairs = []
        for key, each in node.value:
            name, value = self.value(key), self.value(each)
            if key.tag != _MERGE:
                pairs.append((", ".join(map(str, name)) if isinstance(name, list) else name, value))
                continue
            for record in value if isinstance(value, list) else [value]:
                merged = record | merged if isinstance(record, dict) else merged
        named = [(name, value) for name, value in pairs if isinstance(name, str)]
        return merged | record_of(named, self.omissions)
