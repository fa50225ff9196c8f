"""A package to sweep. Each line that ends in a comment with `!` is the one finding of its function."""

import asyncio
import functools
import random
import warnings


def top(scores):
    """Its docstring stays."""
    if scores:
        scores.sort()  # ! top scores
    return scores[-1]


def podium(scores):
    return top(scores)


def twice(scores):
    top(scores)
    scores.append(0)  # ! twice scores


def copies(items):
    items = list(items)
    items.append(1)
    return items


def undone(stack):
    stack.append(1)
    stack.pop()


def fails(config):
    del config["db"]["port"]  # ! fails config
    raise KeyError("port")


def default(seen=[]):
    seen.append(1)  # ! default seen


def deal(cards, **options):
    options.pop("fair", None)
    random.Random(0).shuffle(cards)  # ! deal cards


def drain(queue):
    while queue:
        yield queue.pop()  # ! drain queue


def walk(items):
    for index in range(2):
        yield items[index]
    return len(items)


async def fetch(headers):
    await asyncio.sleep(0)
    headers["id"] = 1  # ! fetch headers


async def wait(shared, event):
    await event
    return shared["done"]


async def stream(rows):
    for row in rows:
        yield row
    rows.clear()  # ! stream rows


def rarely(row, turn):
    if turn == 5000:
        row.append(turn)  # ! rarely row
    return str(row)


def logged(function):
    @functools.wraps(function)
    def wrapper(*args, **kwargs):
        return function(*args, **kwargs)

    return wrapper


class Cart:
    def __init__(self):
        self.items = []

    @logged
    def add(self, item):
        self.items.append(item)

    def take(self, other):
        self.items.append(other.items.pop())  # ! Cart.take other

    @functools.cached_property
    def size(self):
        return len(self.items)


def size(cart):
    return cart.size


def _collect(tree, out):
    out.append(tree)  # ! _collect out


def flatten(tree):
    out = []
    _collect(tree, out)
    return out


def scale(array):
    array *= 2  # ! scale array


def grow(holder):
    print(holder)
    holder["array"].resize(5)


def introspect(items):
    warnings.warn(str(items), stacklevel=2)
    return sorted(locals())


def matches(rule):
    try:
        match rule:
            case {"kind": kind} if str(rule["kind"]) == "":
                return kind
        return rule["other"]
    except rule["kind"]:
        return "other"


def tally(counts):
    counts[0] += 1  # ! tally counts


def tally_often(counts):
    for _ in range(3000):
        tally(counts)


def explore(path, depth):
    for step in range(2 if depth else 0):
        path.append(step)
        explore(path, depth - 1)
        path.pop()
