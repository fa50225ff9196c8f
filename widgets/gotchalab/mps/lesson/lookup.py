"""What the static site's page about the error shows: the fix, and every default limit that is known."""

from typing import Any

from gotchalab.mps import allocator, machines, snippets
from gotchalab.words import spans

_TO_DO = {
    machines.APPLE: "Shrink the job. It runs at full speed within {:.2f} GiB.",
    "discrete-gpu": "Shrink the job to fit the GPU's {:.0f} GB, or use the CPU.",
    "ci-runner": "Use the CPU. A virtual Mac can get little or no GPU memory.",
}


def facts() -> dict[str, Any]:
    known = sorted((*machines.macs(), *machines.others()), key=lambda machine: machine.working_set)
    return {
        "title": "MPS backend out of memory",
        "ratio": allocator.DEFAULT_HIGH,
        "snippets": [(place, spans(how), text) for place, how, text in snippets.RATIOS],
        "rows": [
            (
                f"{allocator.limit(m.working_set):.2f}",
                m.title,
                m.evidence,
                _TO_DO[m.kind].format(m.working_set),
            )
            for m in known
        ],
    }
