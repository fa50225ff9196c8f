"""Whether a Hugging Face model fits in memory, and what to change if it does not."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gotchalab.attention.formulas import dtype_name, integer
from gotchalab.budget import configs, devices, searching
from gotchalab.budget.job import ATTENTIONS, DEVICES, DTYPES, PARTS, Job
from gotchalab.budget.plan import MemoryPlan
from gotchalab.optional import require

if TYPE_CHECKING:
    from gotchalab.budget.planning import Planner

_USUAL_TOKENS = 1024
_MOST_IN_A_BATCH = 2**22  # tokens


def fit(
    model: str | Path | Mapping[str, Any],
    *,
    train: bool = False,
    tokens: int | None = None,
    batch: int = 1,
    dtype: object = None,
    attention: str | None = None,
    on: str = "cpu",
    memory: str | None = None,
    lora: int = 0,
    checkpointing: bool = False,
) -> MemoryPlan:
    """Plan a model's peak memory from its config alone. It needs torch and transformers.

    Args:
        model: A Hugging Face name, a folder, a config.json, or the contents of one as a dict.
        train: Plan a step of AdamW, and not a pass of inference.
        tokens: The length of each input. By default 1,024, or the model's limit if that is less.
        batch: The number of inputs.
        dtype: float32, bfloat16 or float16. By default the config's, or else float32.
        attention: "sdpa" or "eager". By default SDPA, where the model has it.
        on: "cpu", "cuda" or "mps". The device need not be here.
        memory: The device's memory, such as "24GB". A GB is 2**30 bytes, as memory is sold.
        lora: Train only LoRA adapters of this rank, on every linear layer but the output.
        checkpointing: Train with gradient checkpointing.

    >>> config = {"architectures": ["GPT2LMHeadModel"], "n_layer": 2}
    >>> plan = fit(config, train=True, tokens=512, memory="1GB")
    >>> plan.parts["weights"] // 2**20, plan.fits
    (204, False)
    """
    job = Job(
        tokens=_USUAL_TOKENS if tokens is None else integer("tokens", tokens),
        batch=integer("batch", batch),
        on=_one_of("device", on, DEVICES),
        train=bool(train or lora or checkpointing),
        lora=integer("lora", lora, least=0),
        checkpointing=checkpointing,
    )
    if job.batch * job.tokens > _MOST_IN_A_BATCH:
        raise ValueError(f"A batch of over {_MOST_IN_A_BATCH:,} tokens cannot be planned: give fewer.")
    budget, share = (None, "") if memory is None else devices.budget(memory, job.on)
    require("transformers", "Planning a model's memory")
    require("torch", "Planning a model's memory")
    config = configs.read(model)
    dtype = dtype or config.get("dtype") or config.get("torch_dtype") or "float32"
    job = replace(job, dtype=_one_of("dtype", dtype_name(dtype), DTYPES))
    attention = attention and _one_of("attention", attention, ATTENTIONS)

    from gotchalab.budget.planning import Planner

    planner = Planner(config)
    job = replace(job, attention=attention or ("sdpa" if planner.has_sdpa else "eager"))
    if job.attention == "sdpa" and not planner.has_sdpa:
        raise ValueError(f"{planner.architecture} has no SDPA version: plan it with eager attention.")
    limit, can_exceed = planner.most_tokens(job)
    notes = [share, *_assumptions(job), devices.LEFT_OUT[job.on], *planner.remarks(job)]
    if limit and job.tokens > limit:
        if tokens is None:
            job = replace(job, tokens=limit)
        elif can_exceed:
            notes.append(
                f"The config names a limit of {limit:,} tokens. Past it the model runs, but maybe badly."
            )
        else:
            raise ValueError(
                f"{planner.architecture}'s config allows {limit:,} tokens: give at most that many."
            )
    moments = planner.moments(job)
    peak = max(moments, key=lambda moment: moment.total)
    longest, why = (None, "") if budget is None else _longest(planner, job, budget, limit)
    return MemoryPlan(
        architecture=planner.architecture,
        parameters=planner.parameters(job),
        job=job,
        peak_bytes=peak.total,
        phase=peak.phase,
        parts=peak.parts,
        largest={part: max(moment.parts[part] for moment in moments) for part in PARTS},
        budget_bytes=budget,
        fits=None if budget is None else peak.total <= budget,
        longest=longest,
        changes=() if budget is None else searching.savings(planner.peak_bytes, job, budget),
        notes=tuple(filter(None, [why, *notes])),
    )


def _longest(planner: "Planner", job: Job, budget: int, limit: int | None) -> tuple[int, str]:
    """Return the most tokens that fit, and a sentence if something other than memory ends the search."""
    most = min(max(limit or _MOST_IN_A_BATCH, job.tokens), _MOST_IN_A_BATCH // job.batch)
    peaks: dict[int, int] = {}

    def peak_at(tokens: int) -> int:
        peaks[tokens] = planner.peak_bytes(replace(job, tokens=tokens))
        return peaks[tokens]

    try:
        longest = searching.longest(peak_at, budget, job.tokens, most)
    except ValueError:
        fitting = max((tokens for tokens, peak in peaks.items() if peak <= budget), default=0)
        return fitting, "Some lengths could not be planned, so a longer input may fit too."
    if longest < most:
        return longest, ""
    return (
        longest,
        f"Memory would allow more, but {'the model' if most == limit else 'this plan'} stops there.",
    )


def _assumptions(job: Job) -> list[str]:
    if not job.train:
        return [
            "It plans one call of the model on unpadded input, with an output for every token. For generation, "
            "count the new tokens too."
        ]
    numbers = "adapters in float32" if job.lora else f"gradients and state in {job.dtype}"
    sentences = [
        f"It plans the second step of torch.optim.AdamW on unpadded input, with {numbers} and no autocast."
    ]
    if job.on == "cuda":
        sentences.append(
            "The optimizer's step includes a copy of the trained weights, which fused=True avoids."
        )
    return sentences


def _one_of(name: str, value: object, choices: Sequence[str]) -> str:
    if (choice := str(value).strip().lower()) not in choices:
        raise ValueError(f"There is no plan for the {name} {value!r}: choose from {', '.join(choices)}.")
    return choice
