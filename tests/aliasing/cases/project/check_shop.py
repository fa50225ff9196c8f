import asyncio
import contextlib
import threading

import numpy as np
import pytest

import shop


def test_functions():
    assert shop.podium([2, 1]) == 2
    shop.twice([2, 1])
    shop.copies([])
    shop.undone([])
    shop.default()
    shop.flatten([1])
    shop.scale(np.ones(2))
    with pytest.raises(KeyError):
        shop.fails({"db": {"port": 1}})


def test_on_a_thread():
    thread = threading.Thread(target=shop.deal, args=(list(range(9)),), kwargs={"fair": True})
    thread.start()
    thread.join()


def test_generators():
    assert next(shop.drain([1, 2])) == 2
    items = [1, 2]
    for _ in shop.walk(items):
        items.append(3)


def test_coroutines():
    async def main():
        await shop.fetch({})
        shared, event = {}, asyncio.get_running_loop().create_future()
        task = asyncio.create_task(shop.wait(shared, event))
        await asyncio.sleep(0)
        shared["done"] = 1
        event.set_result(None)
        assert await task == 1
        assert [row async for row in shop.stream([1])] == [1]

    asyncio.run(main())


def test_a_rare_branch():
    for turn in range(6000):
        shop.rarely([], turn)
    for _ in range(2):
        shop.tally_often([0])
    shop.explore([], 12)


def test_methods():
    cart, other = shop.Cart(), shop.Cart()
    other.add([1])
    cart.take(other)
    assert shop.size(cart) == 1


def test_nothing_shows():
    assert shop.top.__doc__ == "Its docstring stays."
    with pytest.warns(UserWarning) as caught:
        assert shop.introspect([1]) == ["items"]
    assert caught[0].filename == __file__
    assert shop.matches({"kind": KeyError}) == "other"
    sizes = []
    for grow in (shop.grow, lambda holder: holder["array"].resize(5)):
        holder = {"array": np.zeros(1)}
        with contextlib.suppress(ValueError):  # newer NumPy refuses anyway
            grow(holder)
        sizes.append(holder["array"].size)
    assert sizes[0] == sizes[1]
