"""Reading a history from a JSON file, or from a two-column CSV of edges."""

import csv
import json
import re
from pathlib import Path

from gotchalab.commits import naming
from gotchalab.commits.history import History

KEY_VERSION = 1

_MOST_BYTES = 20 * 2**20
_EARLIER = re.compile(r"before|from|parents?|source|src|first|earlier|predecessor|needs|requires|depends on")
_LATER = re.compile(r"after|to|child|children|target|dst|second|later|successor")
_NEUTRAL = re.compile(r"\b(?:commit|node|task|id|hash|sha|name)\b")
NumberedRow = tuple[int, list[str]]  # with its line number


def load(path: str | Path) -> History:
    """Read a history, or a task's answer key, from a file.

    Args:
        path: JSON with `nodes` and `edges`, or a CSV in which a row is `before, after` or one commit with no edge.

    >>> from pathlib import Path
    >>> _ = Path("edges.csv").write_text("before,after\\nA,B\\nA,C")
    >>> load("edges.csv").count()
    2
    """
    path = Path(path).expanduser()
    try:
        if path.stat().st_size > _MOST_BYTES:
            raise ValueError(f"{path.name} is larger than 20 MB: take fewer commits.")
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise ValueError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise ValueError(f"{path.name} is not UTF-8 text: save it as “CSV UTF-8”.") from error
    try:
        is_json = path.suffix.lower() == ".json" or text.lstrip().startswith("{")
        return _from_json(text) if is_json else _from_csv(text)
    except (ValueError, csv.Error) as error:
        raise ValueError(f"{path.name}: {error}") from error


def _from_json(text: str) -> History:
    try:
        fields = json.loads(text)
    except (json.JSONDecodeError, RecursionError) as error:
        raise ValueError(f"This is not valid JSON ({error}).") from error
    if not isinstance(fields, dict) or not all(
        isinstance(fields.get(name), list) for name in ("nodes", "edges")
    ):
        raise ValueError('The JSON needs two lists, "nodes" and "edges".')
    if fields.get("answer_key", KEY_VERSION) != KEY_VERSION:
        raise ValueError("This answer key is from a newer gotchalab: upgrade to read it.")
    history = History(fields["nodes"], fields["edges"])
    if "answer_key" in fields:
        history._real_order = history.nodes
    return history


def _from_csv(text: str) -> History:
    lines = text.splitlines()
    splits = (_rows(lines, separator) for separator in ",;\t|")
    table = max(splits, key=lambda rows: sum(len(cells) > 1 for _, cells in _filled(rows)))
    rows = _below_header(table)
    for number, cells in rows:
        if len(cells) > 2:
            raise ValueError(f"Line {number} has {len(cells)} columns: keep two, for before and after.")
    nodes = list(dict.fromkeys(cell for _, cells in rows for cell in cells))
    edges = [cells for _, cells in rows if len(cells) == 2]
    if not edges:
        raise ValueError("There is no edge here: write one on each line, as `before,after`.")
    if twins := naming.repeats(node.casefold() for node in nodes):
        raise ValueError(
            f"{naming.named(twins)} is written in both upper and lower case: spell each commit one way."
        )
    return History(nodes, edges)


def _rows(lines: list[str], separator: str) -> list[NumberedRow]:
    """Without empty rows, comments, code fences, or the line with which a spreadsheet names its separator."""
    table = enumerate(csv.reader(lines, delimiter=separator, skipinitialspace=True), 1)
    rows = ((number, [cell.strip() for cell in cells]) for number, cells in table)
    return [row for row in rows if any(row[1]) and not row[1][0].lower().startswith(("# ", "sep=", "```"))]


def _filled(rows: list[NumberedRow]) -> list[NumberedRow]:
    return [(number, list(filter(None, cells))) for number, cells in rows if any(cells)]


def _below_header(table: list[NumberedRow]) -> list[NumberedRow]:
    """A header's words say which two columns to take. Whatever stands above it is a title."""
    rows = _filled(table)
    for i, (_, header) in enumerate(table[:20]):
        if (columns := _columns(header)) and not _uses(rows[i + 1 :], rows[i][1]):
            a, b = columns
            return _filled(
                [(n, row[a : a + 1] + row[b : b + 1]) for n, row in table[i + 1 :] if row != header]
            )
    if rows and _is_unlike(rows[0][1], rows[1:]):
        raise ValueError(
            f"Line {rows[0][0]} ({naming.named(rows[0][1])}) could be a heading, or commits: "
            "head the columns `before` and `after`, each above its own."
        )
    return rows


def _columns(header: list[str]) -> tuple[int, int] | None:
    """Those of before and after. A plain "commit" column is whichever of them the other is not."""
    words = [re.sub(r"[\W_]+", " ", cell.lower()) for cell in header]
    rest = [_NEUTRAL.sub("", cell).strip() for cell in words]
    plain = [j for j, cell in enumerate(words) if cell.strip() and not rest[j]]
    earlier, later = (
        [j for j, cell in enumerate(rest) if side.fullmatch(cell)] for side in (_EARLIER, _LATER)
    )
    if (earlier and (later or plain)) or (later and plain):
        return (earlier or plain)[0], (later or plain)[0]
    return None


def _uses(rows: list[NumberedRow], cells: list[str]) -> bool:
    return any(set(row) & set(cells) and row != cells for _, row in rows)


def _is_unlike(first: list[str], rest: list[NumberedRow]) -> bool:
    """Words that no other line uses, above names that are not words."""

    def is_wordy(cell: str) -> bool:
        return bool(re.search(r"[g-z]", cell, re.IGNORECASE) and re.search(r"[^\W\d]{3}", cell))

    others = [cell for _, cells in rest for cell in cells]
    return (
        bool(others)
        and any(map(is_wordy, first))
        and not _uses(rest, first)
        and not any(map(is_wordy, others))
    )
