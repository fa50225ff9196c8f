"""Audits and plans real models, and measures them. It downloads them, so pytest does not collect it."""

import sys

import torch
import transformers

from gotchalab import attention
from gotchalab.budget import fit
from gotchalab.words import format_bytes

NAMES = [
    "openai-community/gpt2",
    "HuggingFaceTB/SmolLM2-135M-Instruct",
    "google-bert/bert-base-uncased",
    "FacebookAI/roberta-base",
    "distilbert/distilbert-base-uncased",
    "sentence-transformers/all-mpnet-base-v2",
    "google-t5/t5-small",
]
TOKENS = 512


def runner(model):
    @torch.no_grad()
    def run(tokens):
        ids = torch.randint(5, 1000, (1, tokens))
        decoder = {"decoder_input_ids": ids} if model.config.is_encoder_decoder else {}
        return model(ids, **decoder)

    return run


def report(name):
    config = transformers.AutoConfig.from_pretrained(name)
    kind = getattr(transformers, config.architectures[0])
    for implementation in ("eager", "sdpa") if kind._supports_sdpa else ("eager",):
        model = kind.from_pretrained(name, attn_implementation=implementation, dtype=torch.float32).eval()
        run = runner(model)
        found = attention.audit(run, max_tokens=TOKENS // 2)
        measured = attention.measure(lambda run=run: run(TOKENS)).peak_bytes
        plan = fit(name, tokens=TOKENS, dtype="float32", attention=implementation)
        print(f"\n{name}, {implementation}\n{found}")
        sizes = (found.peak_bytes(TOKENS), plan.peak_bytes - plan.parts["weights"], measured)
        print("At {} tokens: {} predicted, {} planned, {} measured".format(TOKENS, *map(format_bytes, sizes)))


if __name__ == "__main__":
    transformers.logging.disable_progress_bar()
    print(f"torch {torch.__version__}, transformers {transformers.__version__}")
    for name in sys.argv[1:] or NAMES:
        report(name)
