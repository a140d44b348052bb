"""The optional package that meshes need."""

try:
    import trimesh
except ImportError as error:
    raise ImportError('Meshes need trimesh. Install the extra: pip install ".[mesh]"') from error

__all__ = ["trimesh"]
