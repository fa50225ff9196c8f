"""The course as a static site: one self-contained HTML file for each page."""

import ast
import html
import io
import os
from collections.abc import Iterator
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import ipywidgets

from gotchalab import shipped
from gotchalab.hosting import layout
from gotchalab.hosting.catalogue import lessons
from gotchalab.hosting.freezing import frozen
from gotchalab.hosting.notebooks import page, tagged
from gotchalab.mps import lookup
from gotchalab.mps.decoder import PasteBox
from gotchalab.practice import progress

_MARK = b'<meta name="generator" content="gotchalab">'
_ERROR_PAGE = "mps-backend-out-of-memory.html"
_NEEDS_PYTHON = "*This part needs Python, so it is only in the notebook.*"
_DECODER = (
    f"*The decoder needs Python. Here, you can [look your “max allowed” number up]({_ERROR_PAGE}) instead.*"
)


def export(folder: Path) -> Path:
    """Returns the front page. Nothing is written if a file is in the way."""
    abouts = lessons()
    for file in ("index.html", _ERROR_PAGE, *map(_address, abouts)):
        if (path := folder / file).is_symlink() or (path.exists() and not _is_ours(path)):
            raise ValueError(f"{path} was not written by gotchalab: move it, or export to another folder.")
    os.environ[progress.SWITCH] = "off"
    links = {_address(name): about.title for name, about in abouts.items()}
    pages = {
        "index.html": layout.front(_address, {_ERROR_PAGE: "Here with “MPS backend out of memory”?"}),
        _ERROR_PAGE: layout.rendered("error.html", "error.js", links=links, **lookup.facts()),
    }
    for name, about in abouts.items():
        parts = list(_parts(name))
        pages[_address(name)] = layout.rendered(
            "lesson.html", "lesson.js", title=about.title, links=links, parts=parts
        )
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for file, text in pages.items():
            (folder / file).write_text(text, encoding="utf-8")
    except OSError as error:
        raise ValueError(f"Cannot write {error.filename}: {error.strerror}.") from error
    return folder / "index.html"


def _address(name: Path) -> str:
    return f"{name.stem}.html"


def _is_ours(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return _MARK in file.read(500)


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
            is_decoder = any(isinstance(child, PasteBox) for child in getattr(value, "children", ()))
            yield frozen(value) or layout.prose(_DECODER if is_decoder else _NEEDS_PYTHON, _address)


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
