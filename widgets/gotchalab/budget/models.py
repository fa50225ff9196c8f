"""Building a Hugging Face model from its config, and taking one step with it."""

import copy
import inspect
from collections.abc import Mapping
from contextlib import nullcontext
from typing import Any

import torch
import transformers
from torch import Tensor, nn

from gotchalab.budget.job import Job
from gotchalab.budget.kernels import on_meta
from gotchalab.words import clipped

_LORA_SCALE = 2  # any number takes the same memory


def model_class(config: Mapping[str, Any]) -> Any:
    """Return the class that the config names, if transformers has it and it reads tokens."""
    name = clipped(config["architectures"][0], 100)
    kind = getattr(transformers, name, None)
    if not (isinstance(kind, type) and issubclass(kind, transformers.PreTrainedModel)):
        remedy = "check the name, or run `pip install --upgrade transformers`"
        if "auto_map" in config:
            remedy = (
                "it needs the model's own code, which is never run here, so plan a similar model that it has"
            )
        raise ValueError(f"transformers {transformers.__version__} has no architecture {name}: {remedy}.")
    if (reads := kind.main_input_name) != "input_ids":  # type: ignore[attr-defined]
        raise ValueError(
            f"{name} reads {reads}, and only models that read tokens can be planned: measure it "
            "with gotchalab.attention.audit."
        )
    return kind


def build(config: Mapping[str, Any], job: Job) -> Any:
    """Build the model. On the meta device its weights take no memory."""
    kind = model_class(config)
    model = kind._from_config(
        kind.config_class.from_dict(copy.deepcopy(config)),
        dtype=getattr(torch, job.dtype),
        attn_implementation=job.attention,
    )
    if getattr(model.config.get_text_config(), "_experts_implementation", None) == "auto":
        model.set_experts_implementation("grouped_mm")  # "auto" asks a real device
    if job.checkpointing:
        # The backward pass runs each layer again, and must choose the same kernels.
        options = {"use_reentrant": False, "context_fn": lambda: (nullcontext(), on_meta(job.on))}
        model.gradient_checkpointing_enable(options)
    if job.lora:
        _add_adapters(model, job.lora)
    return model.train(job.train)


def most_tokens(model: Any) -> tuple[int | None, bool]:
    """Return the longest input that the config names, and whether a longer one can run at all."""
    config = model.config.get_text_config()
    most = getattr(config, "max_position_embeddings", None)
    if not isinstance(most, int) or most < 1:
        return None, True
    for name, module in model.named_modules():
        if name.endswith("position_embeddings") and getattr(module, "padding_idx", None) is not None:
            most = min(most, module.num_embeddings - module.padding_idx - 1)  # as in RoBERTa
    return most, bool(getattr(config, "rope_parameters", None))


def has_token_loss(model: Any) -> bool:
    return (
        "labels" in inspect.signature(model.forward).parameters and model.get_output_embeddings() is not None
    )


def forward(model: Any, job: Job) -> Any:
    """Run the model on unpadded input. Return the loss in training, and otherwise the whole output."""
    takes = inspect.signature(model.forward).parameters
    filler = 2 if getattr(model.config, "pad_token_id", None) == 1 else 1
    ids = torch.full((job.batch, job.tokens), filler)
    inputs: dict[str, Any] = {"input_ids": ids}
    if job.train and has_token_loss(model):
        inputs["labels"] = ids
    elif model.config.is_encoder_decoder and "decoder_input_ids" in takes:
        inputs["decoder_input_ids"] = ids
    if "use_cache" in takes and (job.train or model.can_generate()):
        inputs["use_cache"] = not job.train
    with torch.set_grad_enabled(job.train):
        output = model(**inputs, return_dict=True)
    if not job.train:
        return output
    if output.get("loss") is not None:
        return output.loss
    return sum(part.mean() for part in output.values() if isinstance(part, Tensor))  # a small head's loss


def _add_adapters(model: Any, rank: int) -> None:
    """Freeze the model, and put LoRA beside each linear layer. As in the peft library, it is in float32."""
    model.requires_grad_(False)
    head = model.get_output_embeddings()
    for layer in list(model.modules()):
        if isinstance(layer, nn.Linear | transformers.Conv1D) and layer is not head:
            outputs, inputs = layer.weight.shape if isinstance(layer, nn.Linear) else layer.weight.shape[::-1]
            layer.adapter = nn.Sequential(
                nn.Linear(inputs, rank, False), nn.Linear(rank, outputs, False)
            ).float()
            layer.register_forward_hook(_adapted)


def _adapted(layer: Any, inputs: tuple[Tensor], result: Tensor) -> Any:
    x = inputs[0].float()
    return (result + layer.adapter(x) * _LORA_SCALE).to(result.dtype)
