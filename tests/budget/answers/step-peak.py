def peak(weights, activations, batch):
    state = 2 * weights
    return max(weights + state + activations * batch, weights + state + weights)
