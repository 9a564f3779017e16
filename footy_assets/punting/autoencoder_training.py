"""The training subprocess: reads serialized jobs from standard input and writes decoders to standard output."""

import sys

import numpy as np
import torch
from torch import nn

from footy_assets.punting.autoencoder import LATENT_SIZE, decode
from footy_assets.stats.serialization import deserialize_arrays, serialize_arrays

_HIDDEN_SIZE = 32
_BATCH_SIZE = 128
_MAX_EPOCHS = 40
_MAX_STEPS = 1000
_EARLY_STOPPING_EPOCHS = 5  # epochs without a lower validation loss
_LEARNING_RATE = 1e-2
_WEIGHT_DECAY = 0.1


class AutoencoderNetwork(nn.Module):
    """Encoder and decoder, initialized to the probabilistic PCA of `residuals`."""

    def __init__(self, condition_count: int, residuals: torch.Tensor) -> None:
        super().__init__()
        player_count = residuals.shape[1]
        variances, eigenvectors = torch.linalg.eigh(residuals.flatten(1).T.cov())
        noise_variance = variances[:-LATENT_SIZE].mean().clamp(min=1e-3)
        latent_variances = variances[-LATENT_SIZE:].clamp(min=2 * noise_variance)
        loadings = (eigenvectors[:, -LATENT_SIZE:] * (latent_variances - noise_variance).sqrt()).T
        self.decoder = nn.ParameterDict(
            {
                "conditions": torch.randn(condition_count, _HIDDEN_SIZE) / condition_count**0.5,
                "latent": torch.randn(LATENT_SIZE, _HIDDEN_SIZE) * 0.1,
                "slot": torch.randn(player_count, _HIDDEN_SIZE) * 0.1,
                "output": torch.zeros(_HIDDEN_SIZE, 2),
                "loadings": loadings.contiguous(),
                "log_sd": (noise_variance.log() / 2).repeat(player_count, 1),
            }
        )
        self.projection = nn.Parameter((loadings.T / latent_variances).contiguous())
        self.latent_log_sd = nn.Parameter((noise_variance / latent_variances).log() / 2)
        self.hidden = nn.Linear(2 * player_count, _HIDDEN_SIZE)
        self.correction = nn.Parameter(torch.zeros(_HIDDEN_SIZE, 2 * LATENT_SIZE))

    def forward(self, conditions: torch.Tensor, residuals: torch.Tensor, noise: torch.Tensor) -> torch.Tensor:
        """Return each punt's negative evidence lower bound: reconstruction loss plus KL divergence from the prior."""
        innovation = (residuals - decode(self.decoder, conditions, torch.zeros_like(noise))).flatten(1)
        shift, log_scale = (self.hidden(innovation).relu() @ self.correction).chunk(2, 1)
        mean, log_sd = innovation @ self.projection + shift, self.latent_log_sd + log_scale
        reconstruction_error = residuals - decode(self.decoder, conditions, mean + log_sd.exp() * noise)
        reconstruction = (reconstruction_error / self.decoder["log_sd"].exp()).square() / 2 + self.decoder["log_sd"]
        divergence = (mean.square() + (2 * log_sd).exp() - 1) / 2 - log_sd
        return reconstruction.sum((1, 2)) + divergence.sum(1)


def train_decoder(
    conditions: np.ndarray, residuals: np.ndarray, weights: np.ndarray, is_validation: np.ndarray
) -> dict[str, np.ndarray]:
    """Return the decoder parameters of the epoch with the lowest loss on the `is_validation` rows.

    `conditions` and `residuals` are indexed by punt and player, and `weights` are sample weights.
    """
    torch.manual_seed(0)
    x, y, w, validation = map(torch.from_numpy, (conditions, residuals, weights, is_validation))
    network = AutoencoderNetwork(x.shape[2], y[~validation])
    decayed = [network.decoder["conditions"], network.decoder["output"], network.hidden.weight, network.correction]
    undecayed = [p for p in network.parameters() if all(p is not q for q in decayed)]
    groups = [{"params": decayed, "weight_decay": _WEIGHT_DECAY}, {"params": undecayed, "weight_decay": 0}]
    optimizer = torch.optim.AdamW(groups, lr=_LEARNING_RATE, fused=True)
    # Validate and keep an exponential moving average of the weights, which has less minibatch noise.
    average = torch.optim.swa_utils.AveragedModel(network, avg_fn=lambda old, new, _: (old + new) / 2)

    rows = (~validation).nonzero()[:, 0]
    validation_noise = torch.randn(int(validation.sum()), LATENT_SIZE)
    validation_losses, decoders = [], []
    for _ in range(min(_MAX_EPOCHS, 1 + _MAX_STEPS * _BATCH_SIZE // len(rows))):
        with torch.no_grad():
            average.update_parameters(network)
            validation_losses.append(float(w[validation] @ average(x[validation], y[validation], validation_noise)))
            decoders.append({name: value.numpy().copy() for name, value in average.module.decoder.items()})
        if len(validation_losses) - np.argmin(validation_losses) > _EARLY_STOPPING_EPOCHS:
            break
        for batch in rows[torch.randperm(len(rows))].split(_BATCH_SIZE):
            optimizer.zero_grad()
            (w[batch] @ network(x[batch], y[batch], torch.randn(len(batch), LATENT_SIZE)) / _BATCH_SIZE).backward()
            optimizer.step()
    return decoders[int(np.nanargmin(validation_losses))]


if __name__ == "__main__":
    torch.set_num_threads(1)  # for deterministic sums; batches this small gain nothing from threads
    jobs = deserialize_arrays(sys.stdin.buffer.read())
    sys.stdout.buffer.write(serialize_arrays({name: train_decoder(**job) for name, job in jobs.items()}))
