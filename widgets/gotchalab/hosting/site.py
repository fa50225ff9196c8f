"""The course as a static site: one self-contained HTML file for each page."""

import ast
import html
import io
import os
import pkgutil
from collections.abc import Iterator
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import ipywidgets

from gotchalab import files, shipped
from gotchalab.hosting import layout
from gotchalab.hosting.catalogue import lessons, records
from gotchalab.hosting.freezing import frozen
from gotchalab.hosting.notebooks import page, tagged
from gotchalab.practice import progress

_MARK = b'<meta name="generator" content="gotchalab">'
_NEEDS_PYTHON = "*This part needs Python, so it is only in the notebook.*"


def export(folder: Path) -> Path:
    """Write the site, and return its front page. If any page cannot be written, none is."""
    abouts = lessons()
    extras = [extra for record in records() for extra in record.pages]
    for file in ("index.html", *(extra.file for extra in extras), *map(_address, abouts)):
        if (path := folder / file).is_symlink() or (path.exists() and not _is_ours(path)):
            raise ValueError(f"{path} was not written by gotchalab: move it, or export to another folder.")
    os.environ[progress.SWITCH] = "off"
    links = {_address(name): about.title for name, about in abouts.items()}
    pages = {"index.html": layout.front(_address, {extra.file: extra.link for extra in extras})}
    for extra in extras:
        values = pkgutil.resolve_name(extra.values)()
        pages[extra.file] = layout.rendered(extra.template, extra.script, links=links, **values)
    for name, about in abouts.items():
        parts = list(_parts(name))
        pages[_address(name)] = layout.rendered(
            "lesson.html", "lesson.js", title=about.title, links=links, parts=parts
        )
    try:
        files.replace({folder / file: text for file, text in pages.items()})
    except OSError as error:
        raise ValueError(
            f"Cannot write {error.filename} ({error.strerror}), so nothing was changed: "
            "make room, or export to another folder."
        ) from error
    return folder / "index.html"


def _address(name: Path) -> str:
    return f"{name.stem}.html"


def _is_ours(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(500)
    return _MARK in start or not start  # an empty file holds nothing to lose


def _parts(name: Path) -> Iterator[str | list[dict[str, Any]]]:
    """HTML, or frozen widgets."""
    names: dict[str, Any] = {"__name__": "__main__"}
    for cell in page(shipped.NOTEBOOKS / name).cells:
        if tagged(cell, "live"):
            continue
        if cell.cell_type == "markdown":
            yield layout.prose(cell.source, _address)
            continue
        if tagged(cell, "show-code"):
            yield layout.prose(f"````python\n{cell.source}\n````", _address)
        with redirect_stdout(io.StringIO()) as printed:
            value = _run(cell.source, names)
            if value is not None and not isinstance(value, ipywidgets.Widget):
                print(repr(value))
        if printed.getvalue():
            yield f'<pre class="gl-printed" tabindex="0">{html.escape(printed.getvalue())}</pre>'
        if isinstance(value, ipywidgets.Widget):
            yield frozen(value) or layout.prose(getattr(value, "stand_in", _NEEDS_PYTHON), _address)


def _run(source: str, names: dict[str, Any]) -> object:
    """As a notebook would: the value is that of a last line that is an expression."""
    tree = ast.parse(source)
    last = tree.body[-1] if tree.body else None
    if isinstance(last, ast.Expr):
        tree.body.pop()
    exec(compile(tree, "<cell>", "exec"), names)
    return (
        eval(compile(ast.Expression(last.value), "<cell>", "eval"), names)
        if isinstance(last, ast.Expr)
        else None
    )
