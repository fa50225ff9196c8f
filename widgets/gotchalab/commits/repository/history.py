"""A history that was read from git, and so can also be replayed and exported."""

from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

from gotchalab.commits import naming
from gotchalab.commits.graph import Graph, members
from gotchalab.commits.history import MOST_COMMITS, History
from gotchalab.commits.repository import replaying, tasks
from gotchalab.commits.repository.reading import Repository, shared_path_edges
from gotchalab.words import clipped, listed


class GitHistory(History):
    """A history that was read from git. Its nodes are full hashes, in their real order."""

    def __init__(
        self, repository: Repository, parents: dict[str, list[str]], edges: Iterable[tuple[str, str]]
    ) -> None:
        super().__init__(parents, edges)
        self._repository, self._parents, self._real_order = repository, parents, self.nodes

    def replay(self, order: naming.Order) -> replaying.Replay:
        """Apply the commits in this order, away from the repository, and compare the files at the end.

        Args:
            order: Every commit once, as a list or as pasted text.
        """
        self._require_a_line()
        return replaying.replay(self._repository, self.nodes, naming.resolved(order, self.nodes, "order"))

    def export_task(self, folder: str | Path, key: str | Path, *, seed: int | None = None) -> list[str]:
        """Write the changes under random names, for someone to put in order, and return those names.

        Args:
            folder: A new folder for the changes.
            key: A new file for the answer, outside that folder. `load` reads it.
            seed: Makes the names repeatable, and so guessable.
        """
        self._require_a_line()
        return tasks.export(self._repository, self, Path(folder).expanduser(), Path(key).expanduser(), seed)

    def _require_a_line(self) -> None:
        if not _is_a_line(self._parents):
            raise ValueError(
                'With branches, a merge repeats their changes: read the history with by="files".'
            )

    def _window(self, start: int, end: int) -> History:
        window = super()._window(start, end)
        return GitHistory(
            self._repository, {node: self._parents[node] for node in window.nodes}, window.edges
        )


def from_git(
    repo: str | Path,
    rev: str = "HEAD",
    last: int | None = 30,
    by: str = "files",
    *,
    ignore: str | Iterable[str] = (),
) -> GitHistory:
    """Read a history from a git repository, which is never changed.

    Args:
        repo: Any folder inside the repository.
        rev: A revision, or a range such as "main..topic".
        last: How many of its newest commits to take, or None for all.
        by: What orders two commits: the "files" that they share, or their "parents".
        ignore: Patterns, as in .gitignore, of paths to leave out.

    >>> from gotchalab.commits.lesson import example_repository
    >>> history = from_git(example_repository(), ignore=["CHANGELOG.md"])
    >>> history.replay(history.sample())
    Every patch applies, and the files end up the same.
    """
    if by not in ("files", "parents"):
        raise ValueError(f'by must be "files" or "parents", not {by!r}.')
    if last is not None and (not isinstance(last, int) or not 1 <= last <= MOST_COMMITS):
        raise ValueError(f"last must be from 1 to {MOST_COMMITS:,}, or None for a whole range, not {last!r}.")
    if not isinstance(rev, str):
        raise ValueError(f'rev must be text such as "HEAD", not {rev!r}. For a number of commits, use last=.')
    ignore = ignore or ()
    patterns = (
        pattern.strip() for pattern in (ignore.split(",") if isinstance(ignore, str) else map(str, ignore))
    )
    repository = Repository(Path(repo).expanduser().absolute(), tuple(filter(None, patterns)))
    if any(pattern.startswith("!") for pattern in repository.ignore):
        raise ValueError("A pattern that starts with ! is not supported: list only the paths to ignore.")
    parents = repository.parents(rev, last or MOST_COMMITS + 1, first_only=by == "files")
    if len(parents) > MOST_COMMITS:
        raise ValueError(f"{rev!r} holds more than {MOST_COMMITS:,} commits: take fewer.")
    if by == "parents":
        edges = [(parent, commit) for commit in parents for parent in parents[commit] if parent in parents]
        return GitHistory(repository, parents, edges)
    if not _is_a_line(parents):
        raise ValueError(f'{rev!r} holds more than one branch: name one, or use by="parents".')
    commits = list(parents)
    changes = list(repository.changes(commits).values())
    near = Graph(len(commits), shared_path_edges(changes)).before.near
    edges = [
        (commits[early], commit)
        for commit, needs in zip(commits, near, strict=True)
        for early in members(needs)
    ]
    history = GitHistory(repository, parents, edges)
    touches = Counter(change.path.decode(errors="replace") for touched in changes for change in touched)
    if busiest := [f"{clipped(path, 40)} ({times})" for path, times in touches.most_common(3) if times > 1]:
        history._remark = f"Touched most often: {listed(busiest)}."
    return history


def _is_a_line(parents: dict[str, list[str]]) -> bool:
    return all(parents[later][:1] == [earlier] for earlier, later in pairwise(parents))
