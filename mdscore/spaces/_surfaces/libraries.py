"""The optional packages that meshes need."""

try:
    import potpourri3d
    import trimesh
except ImportError as error:
    raise ImportError('Meshes need potpourri3d and trimesh. Install the extra: pip install ".[mesh]"') from error

__all__ = ["potpourri3d", "trimesh"]
