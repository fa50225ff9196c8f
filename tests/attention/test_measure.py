import sys
from random import Random

import pytest

from gotchalab import attention, headroom

torch = pytest.importorskip("torch")
from gotchalab.attention.lesson import calls  # noqa: E402


def random_shape(seed):
    random = Random(seed)
    heads = random.choice([2, 4, 8])
    return {
        "tokens": random.randint(*random.choice([(2, 191), (192, 800)])),
        "heads": heads,
        "width": heads * random.choice([8, 16, 32]),
        "batch": random.randint(1, 2),
        "dtype": random.choice(["float32", "float16"]),
        "masked": random.random() < 0.5,
    }


@pytest.mark.parametrize("path", ["fast", "sdpa"])
@pytest.mark.parametrize("seed", range(16))
def test_the_formula_agrees_with_the_profiler(path, seed, monkeypatch):
    monkeypatch.setattr(torch.backends.mkldnn, "enabled", False)  # it adds workspace where a CPU has float16
    shape = random_shape(seed)
    assert calls.inference(path, **shape).peak_bytes == pytest.approx(
        attention.peak_bytes(path, **shape), rel=0.01
    )


@pytest.mark.parametrize(("path", "mebibytes"), [("fast", 140), ("sdpa", 20)])
def test_the_first_column_of_the_table(path, mebibytes):
    assert round(calls.inference(path, tokens=1024, heads=16, width=1024).peak_bytes / 2**20) == mebibytes


def test_both_paths_give_the_same_output():
    torch.manual_seed(0)
    layer, x = torch.nn.MultiheadAttention(16, 2, batch_first=True).eval(), torch.randn(2, 5, 16)
    padding = torch.arange(5) >= torch.tensor([[3], [5]])
    torch.testing.assert_close(calls.through_sdpa(layer, x, padding), layer(x, x, x, padding)[0])


def test_only_what_is_held_at_once_counts_and_nothing_from_before():
    earlier = []
    attention.measure(lambda: earlier.append(torch.empty(10_000)))

    def one_pass():
        earlier.clear()
        kept = torch.empty(100)
        for _ in range(3):
            torch.empty(1000)
        return kept

    assert repr(attention.measure(one_pass)) == "Peak: 4.3 KiB (4,400 bytes), measured on cpu"
    assert attention.measure(lambda: None).peak_bytes == 0


def test_everything_is_put_back_even_after_an_error(request):
    threads = torch.get_num_threads()
    request.addfinalizer(
        lambda: (torch.set_num_threads(threads), torch.backends.mha.set_fastpath_enabled(True))
    )
    torch.set_num_threads(3)
    torch.backends.mha.set_fastpath_enabled(False)
    random_state = torch.get_rng_state()
    shape = {"tokens": 64, "heads": 2, "width": 16}
    for path in ("fast", "sdpa"):
        assert calls.inference(path, **shape).peak_bytes == attention.peak_bytes(path, **shape)
    with pytest.raises(RuntimeError, match="shapes"):
        attention.measure(lambda: torch.ones(2, 3) @ torch.ones(2, 3))
    assert (torch.get_num_threads(), torch.backends.mha.get_fastpath_enabled()) == (3, False)
    assert torch.equal(torch.get_rng_state(), random_state)
    assert sys.getprofile() is None


def test_a_device_that_the_profiler_cannot_see_is_refused():
    layer = torch.nn.Linear(64, 64, device="meta")

    def returns_nothing():
        layer(torch.randn(8, 64).to("meta"))

    with pytest.raises(ValueError, match="are on meta"):
        attention.measure(lambda: {"out": (torch.empty(9, device="meta"),)})
    with pytest.raises(ValueError, match="cannot see"):
        attention.measure(returns_nothing)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")
def test_cuda_agrees_with_its_own_allocator():
    layer = torch.nn.MultiheadAttention(256, 8, batch_first=True).eval().cuda()
    x = torch.randn(1, 2048, 256, device="cuda")
    one_pass = torch.no_grad()(lambda: layer(x, x, x))
    one_pass()
    torch.cuda.reset_peak_memory_stats()
    before = torch.cuda.memory_allocated()
    measured = attention.measure(one_pass)
    assert (measured.device, measured.peak_bytes) == ("cuda:0", torch.cuda.max_memory_allocated() - before)


def test_misuse_gets_a_sentence():
    with pytest.raises(ValueError, match="not its result"):
        attention.measure(torch.ones(1))
    with pytest.raises(ValueError, match="already running"):
        attention.measure(lambda: attention.measure(lambda: None))


@pytest.mark.parametrize(
    "files",
    [
        {"memory.max": "3000\n", "memory.stat": "anon 2000\nfile 900\n"},
        {
            "memory.max": "max\n",
            "memory/memory.limit_in_bytes": "3000",
            "memory/memory.stat": "total_rss 2000",
        },
    ],
)
def test_a_containers_limit_bounds_spare_memory(files, tmp_path, monkeypatch):
    monkeypatch.setattr(headroom, "_CGROUP", tmp_path)
    assert headroom.spare_bytes() > 10**6
    (tmp_path / "memory").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert headroom.spare_bytes() == 700
