"""Audits real pretrained models. It needs `transformers` and a download, so pytest does not collect it."""

import torch
import transformers

from gotchalab import attention
from gotchalab.words import format_bytes


def report(name, implementation, padded):
    model = transformers.AutoModel.from_pretrained(name, attn_implementation=implementation).eval()

    @torch.no_grad()
    def run(tokens):
        mask = torch.ones(1, tokens, dtype=torch.long)
        mask[:, -1] = not padded
        return model(torch.randint(1000, (1, tokens)), attention_mask=mask)

    most = model.config.max_position_embeddings
    predicted = attention.audit(run, max_tokens=most // 2).peak_bytes(most)
    measured = attention.measure(lambda: run(most)).peak_bytes
    print(f"\n{name}, {implementation}, {'padded' if padded else 'no padding'}\n{attention.audit(run)}")
    print(
        f"At {most} tokens: {format_bytes(predicted)} predicted from half the length, "
        f"{format_bytes(measured)} measured"
    )


if __name__ == "__main__":
    print(f"torch {torch.__version__}, transformers {transformers.__version__}")
    for name in ("openai-community/gpt2", "google-bert/bert-base-uncased"):
        for implementation, padded in (("eager", False), ("sdpa", False), ("sdpa", True)):
            report(name, implementation, padded)
