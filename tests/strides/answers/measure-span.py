def span(shape, strides, bytes_per_number):
    last = sum(size * stride for size, stride in zip(shape, strides, strict=True)) - sum(strides)
    return last * bytes_per_number + bytes_per_number
