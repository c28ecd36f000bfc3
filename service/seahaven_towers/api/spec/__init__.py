"""The OpenAPI document, generated from the operations and their schemas."""

from .document import spec, spec_yaml

__all__ = ["spec", "spec_yaml"]
