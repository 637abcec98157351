"""Vectors for a tree's nodes."""

from .autoencoder import RecursiveAutoencoder
from .encode import Encoder, as_encoder, encode, load_encoder

__all__ = ["Encoder", "RecursiveAutoencoder", "as_encoder", "encode", "load_encoder"]
