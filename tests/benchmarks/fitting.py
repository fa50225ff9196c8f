"""`gotchalab fit` on a Llama of 8 billion parameters, against the same command on a tiny one."""

import json
import os
import sys
import tempfile
from pathlib import Path

TINY = {
    "architectures": ["LlamaForCausalLM"],
    "hidden_size": 64,
    "intermediate_size": 128,
    "num_hidden_layers": 2,
}
LARGE = TINY | {
    "hidden_size": 4096,
    "intermediate_size": 14336,
    "num_hidden_layers": 32,
    "num_key_value_heads": 8,
}
LARGE |= {"vocab_size": 128_256}
FLAGS = ["--train", "--tokens", "4096", "--dtype", "bfloat16"]


def cost(config, flags):
    """The command's CPU seconds and its peak resident bytes, on Linux."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "config.json").write_text(json.dumps(config | {"max_position_embeddings": 8192}))
        command = [sys.executable, "-m", "gotchalab", "fit", folder, *FLAGS, *flags]
        silent = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
        _, status, used = os.wait4(
            os.posix_spawn(sys.executable, command, os.environ, file_actions=silent), 0
        )
    assert status == 0
    return used.ru_utime + used.ru_stime, used.ru_maxrss * 1024


def figures():
    for flags in ([], ["--memory", "24GB"]):
        (tiny, _), (large, memory) = cost(TINY, flags), cost(LARGE, flags)
        yield f"a tiny model {' '.join(flags)}", f"{tiny:.1f} s"
        yield "  8B (target 3× and 1.5 GiB)", f"{large:.1f} s, {large / tiny:.1f}×, {memory / 2**20:.0f} MiB"
