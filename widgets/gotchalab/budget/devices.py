"""How much of a device's memory a model may use, and what a plan leaves out on each device."""

import re

from gotchalab.mps import machines
from gotchalab.words import clipped

LEFT_OUT = {
    "cpu": "Left out: Python and its libraries, other programs, and the working space of some 16-bit kernels.",
    "cuda": "Left out: the CUDA context, cuBLAS's working space, and what the caching allocator holds in reserve. "
    "Kernels are chosen as for Ampere or newer. CUDA was not checked against a real GPU.",
    "mps": "Left out: Metal's own buffers, and what the allocator holds in reserve. Attention is counted as building "
    "its matrix, which newer kernels may avoid. MPS was not checked against a real Mac.",
}


def budget(memory: str, device: str) -> tuple[int, str]:
    """Return the bytes that a model may use of a memory such as "24GB", and a sentence if that is not all."""
    written = re.fullmatch(r"\s*(\d{1,15}(?:\.\d+)?)\s*(?:([KMGT])i?B?|B)\s*", str(memory), re.IGNORECASE)
    size = written and int(float(written[1]) * 1024 ** " KMGT".index((written[2] or " ").upper()))
    if not size:
        raise ValueError(
            f"The memory is a size with its unit, such as 24GB, not {clipped(repr(memory), 40)}."
        )
    if device != "mps":
        return size, ""
    macs = [mac for mac in machines.macs() if mac.memory_gb * 2**30 == size]
    if not macs:
        known = ", ".join(map(str, machines.sizes()))
        raise ValueError(f"On mps the memory is that of the whole Mac, in GB: choose from {known}.")
    mac = min(macs, key=lambda mac: mac.share)
    which = "the smaller of the two shares known" if len(macs) > 1 else "the one share known"
    return int(size * mac.share), (
        f"The budget is the GPU's working set: {mac.share_words} of the Mac's {mac.memory_gb} GB, {which} for that "
        "size. PyTorch lets a job go beyond it, but the Mac may then swap (lesson 03)."
    )
