"""Makes `base.en.npz`: the adapter for Whisper's encoder, and the phone model on it. Only this needs PyTorch."""
