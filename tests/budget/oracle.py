"""Small configs, and their real peak under the profiler. It shares no code with the planner."""

import torch
import transformers

from gotchalab import attention

SIZES = {"vocab_size": 1000, "hidden_size": 64, "num_hidden_layers": 2, "num_attention_heads": 4}
DECODER = SIZES | {"intermediate_size": 128, "num_key_value_heads": 2, "pad_token_id": 0}
ENCODER = SIZES | {"intermediate_size": 128}
CONFIGS = {
    "LlamaForCausalLM": DECODER,
    "GPT2LMHeadModel": SIZES,
    "MistralForCausalLM": DECODER | {"sliding_window": 64},
    "Qwen3ForCausalLM": DECODER | {"head_dim": 16},
    "Gemma3ForCausalLM": DECODER
    | {"head_dim": 16, "sliding_window": 64, "layer_types": ["sliding_attention", "full_attention"]},
    "GPTNeoXForCausalLM": ENCODER,
    "OPTForCausalLM": SIZES | {"ffn_dim": 128, "word_embed_proj_dim": 64},
    "MixtralForCausalLM": DECODER | {"num_local_experts": 4},
    "BertForMaskedLM": ENCODER,
    "RobertaForMaskedLM": ENCODER,
    "DebertaV2ForMaskedLM": ENCODER | {"relative_attention": True, "pos_att_type": ["p2c", "c2p"]},
    "DistilBertForSequenceClassification": SIZES | {"hidden_dim": 128},
    "T5ForConditionalGeneration": SIZES | {"d_kv": 16, "d_ff": 128, "decoder_start_token_id": 0},
}


def config_of(name, **changes):
    return getattr(transformers, name).config_class(architectures=[name], **CONFIGS[name] | changes)


def measured_peak(config, *, tokens, batch, train, checkpointing=False, adapt=lambda model: model, **options):
    """From before the model is built, through two steps of AdamW or one pass of inference."""
    name = config.architectures[0]
    dtype = getattr(torch, options.get("dtype", "float32"))

    def work():
        model = getattr(transformers, name)._from_config(
            config, attn_implementation=options["attention"], dtype=dtype
        )
        if checkpointing:
            model.gradient_checkpointing_enable()
        model = adapt(model).train(train)
        ids = torch.randint(5, 900, (batch, tokens))
        if not train:
            with torch.no_grad():
                return model(ids, **{"decoder_input_ids": ids} if config.is_encoder_decoder else {})
        labels = torch.zeros(batch, dtype=torch.long) if "SequenceClass" in name else ids
        config.use_cache = False
        optimizer = torch.optim.AdamW(one for one in model.parameters() if one.requires_grad)
        for _ in range(2):
            model(ids, labels=labels).loss.backward()
            optimizer.step()
            optimizer.zero_grad()
        return None

    return attention.measure(work).peak_bytes
