"""The stub, the solution and the known mistakes of `keep_best_weights`."""

import copy
from collections.abc import Callable
from typing import Any


def stub(model: Any, train_epoch: Callable[[], float], epochs: int) -> Any:
    lowest, best = float("inf"), None
    for _ in range(epochs):
        loss = train_epoch()
        if loss < lowest:
            lowest = loss
            best = model.state_dict()
    return best


def solution(model: Any, train_epoch: Callable[[], float], epochs: int) -> Any:
    lowest, best = float("inf"), None
    for _ in range(epochs):
        loss = train_epoch()
        if loss < lowest:
            lowest = loss
            best = copy.deepcopy(model.state_dict())
    return best


def only_detaches(model: Any, train_epoch: Callable[[], float], epochs: int) -> Any:
    lowest, best = float("inf"), None
    for _ in range(epochs):
        loss = train_epoch()
        if loss < lowest:
            lowest = loss
            best = {k: v.detach().cpu() for k, v in model.state_dict().items()}
    return best


def copies_too_late(model: Any, train_epoch: Callable[[], float], epochs: int) -> Any:
    lowest, best = float("inf"), None
    for _ in range(epochs):
        loss = train_epoch()
        if loss < lowest:
            lowest = loss
            best = model.state_dict()
    return copy.deepcopy(best)


def forgets_the_buffers(model: Any, train_epoch: Callable[[], float], epochs: int) -> Any:
    lowest, best = float("inf"), None
    for _ in range(epochs):
        loss = train_epoch()
        if loss < lowest:
            lowest = loss
            best = {k: v.clone() for k, v in model.named_parameters()}
    return best


def copies_the_model(model: Any, train_epoch: Callable[[], float], epochs: int) -> Any:
    lowest, best = float("inf"), None
    for _ in range(epochs):
        loss = train_epoch()
        if loss < lowest:
            lowest = loss
            best = copy.deepcopy(model)
    return best
