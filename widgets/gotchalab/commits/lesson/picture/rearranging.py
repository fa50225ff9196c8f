"""An order that the learner rearranges, with its arrows and both of its scores."""

from collections.abc import Iterator

from gotchalab.commits.lesson import puzzles
from gotchalab.commits.lesson.picture import parts
from gotchalab.commits.lesson.puzzles import Rearranging
from gotchalab.commits.scoring import Score
from gotchalab.scene import Box, Frame, Line, Shape, Story, Text
from gotchalab.scene.palette import Role
from gotchalab.words import counted, listed

_FOLD, _HEIGHT, _MIDDLE, _SIDE, _LANE = 390, 280, 134, 42, 14


def story(game: Rearranging) -> Story:
    score = game.history.score(game.order, game.reference)
    pitch = (_FOLD - 20) / len(game.order)
    xs = {commit: 6 + pitch * (place + 0.5) for place, commit in enumerate(game.order)}
    shapes: list[Shape] = [
        Text("live how", 4, 10, "Press a commit, then the place to move it to", bold=True),
        *_arrows(game, xs),
        *parts.buttons(4, _HEIGHT - 18, (*game.examples, puzzles.RESET)),
        *_scores(game, score),
    ]
    for commit in game.reference:
        shapes += parts.tile(
            commit, xs[commit], _MIDDLE, _SIDE, "changed" if commit == game.held else "accent", commit
        )
    return Story(
        "Two ways to score", [Frame(_caption(game, score), shapes)], parts.WIDTH, _HEIGHT, fold=_FOLD
    )


def _caption(game: Rearranging, score: Score) -> str:
    if game.held:
        return f"Now press the commit whose place {game.held} should take, or {game.held} again to leave it."
    distance = f"{score.edit_distance:.2f}"
    if game.order == game.reference:
        return "This is the reference, so both scores are perfect."
    if score.valid:
        return f"{game.order} breaks no arrow, so nothing needs to move. Yet edit distance marks it down by {distance}."
    broken = [f"{a} → {b}" for a, b in game.history.edges if game.order.index(a) > game.order.index(b)]
    return (
        f"{game.order} breaks {listed(broken)}, and moving {counted(score.moves, 'commit')} would mend it. "
        f"Edit distance marks it down by {distance}."
    )


def _arrows(game: Rearranging, xs: dict[str, float]) -> Iterator[Shape]:
    """Arrows that point forwards go above the row, and broken ones below. Shorter ones keep nearer to it."""
    lanes: dict[int, list[tuple[float, float, int]]] = {-1: [], 1: []}
    for before, after in sorted(game.history.edges, key=lambda edge: abs(xs[edge[0]] - xs[edge[1]])):
        side = 1 if xs[before] > xs[after] else -1
        low, high = sorted((xs[before], xs[after]))
        lane = 1 + max((used for start, end, used in lanes[side] if start < high and low < end), default=0)
        lanes[side].append((low, high, lane))
        inset = max(20 - 5 * lane, 2) * -side
        start, end = xs[before] + inset, xs[after] - inset
        edge, far = _MIDDLE + side * (_SIDE / 2 + 2), _MIDDLE + side * (_SIDE / 2 + 10 + _LANE * lane)
        role: Role = "danger" if side > 0 else "plain"
        yield Line(before + after, ((start, edge), (start, far), (end, far), (end, edge)), role)
        yield Line(
            f"{before}{after} tip",
            ((end - 4, edge + 7 * side), (end, edge), (end + 4, edge + 7 * side)),
            role,
        )
    if lanes[1]:
        y = _MIDDLE + _SIDE / 2 + 22 + _LANE * max(lane for *_, lane in lanes[1])
        yield Text("broken", _FOLD / 2, y, "broken: pointing backwards", "danger", 12, anchor="middle")


def _scores(game: Rearranging, score: Score) -> Iterator[Shape]:
    left, width, size = _FOLD + 22, parts.WIDTH - _FOLD - 40, len(game.order)
    distance = score.edit_distance or 0
    verdict: Role = "good" if score.valid else "danger"
    yield Box("panel", _FOLD + 8, 0, parts.WIDTH - _FOLD - 10, _HEIGHT - 2, "panel")
    yield Text("verdict", left, 28, "✓ Valid" if score.valid else "✗ Not valid", verdict, 20, bold=True)
    meters: list[tuple[str, str, str, float, Role]] = [
        (
            f"Edit distance from {game.reference}",
            f"{distance:.2f}",
            f"{counted(round(distance * size), 'edit')} ÷ {size} commits",
            distance,
            "changed",
        ),
        ("Fewest moves", str(score.moves), "commits to move until it is valid", score.moves / size, "danger"),
    ]
    for i, (name, figure, meaning, share, role) in enumerate(meters):
        y = 80 + 88 * i
        yield Text(f"name{i}", left, y, name, bold=True)
        yield Text(f"figure{i}", left + width, y, figure, size=18, bold=True, anchor="end")
        yield Box(f"scale{i}", left, y + 16, width, 16, "plain", radius=0)
        yield Box(f"bar{i}", left, y + 17, (width - 1) * share, 14, role, "solid", 0)
        yield Text(f"meaning{i}", left, y + 46, meaning, "quiet", 12)
    yield Text("lower", left, _HEIGHT - 22, "For both, 0 is the best score.", "quiet", 12)
