"""Vectors for a tree's nodes."""

from .encode import Encoder, as_encoder, encode, load_encoder

__all__ = ["Encoder", "as_encoder", "encode", "load_encoder"]
