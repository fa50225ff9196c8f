"""Figures that others reported. The notebook's Sources say who."""

from gotchalab.finetune.sizes import Shape

TOKENS, TOKENS_PER_SECOND, START_MINUTES = 50_000_000, 4_699, 15
PRICE, DEARER_PRICE = 2.60, 3.95  # dollars an hour, on 2026-10-28
PREEMPTED_MINUTES, CHECKPOINT_MINUTES, IDLE_MINUTES = 150, 10, 60

LLAMAS = {
    "8B": Shape(layers=32, width=4096, kv_width=1024, mlp_width=14336, vocabulary=128256),
    "70B": Shape(layers=80, width=8192, kv_width=1024, mlp_width=28672, vocabulary=128256),
}
MEMORY_GB = {"8B": {"full": 60, "lora": 16, "qlora": 6}, "70B": {"full": 500, "lora": 160, "qlora": 48}}
