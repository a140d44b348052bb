import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist, pdist
from surfaces import OUTLINE, rolled, sheet, sheet_mesh

from mdscore import generalized_mds, match_surfaces
from mdscore.spaces import Mesh

DIAMETER = pdist(OUTLINE).max()


def blob(seed):
    """A closed surface with no symmetry."""
    ball, rng = trimesh.creation.icosphere(3), np.random.default_rng(seed)
    lumps = rng.uniform(0.4, 1.2, 5) * np.exp(
        -6 * cdist(ball.vertices, ball.vertices[rng.choice(642, 5)], "sqeuclidean")
    )
    return Mesh(ball.vertices * (1 + lumps.sum(axis=1, keepdims=True)) * [1.3, 1, 0.8], ball.faces)


def test_a_sheet_into_a_rolled_copy_with_other_triangles():
    target = sheet_mesh(3000, 1.9)
    match = match_surfaces(sheet_mesh(2500, 0), target)
    errors = np.linalg.norm(rolled(match.source_points, 1.9) - match.target_points, axis=1)
    assert np.median(errors) < 0.003 * DIAMETER
    assert np.median(cdist(match.target_points, target.vertices).min(axis=1)) > 1e-3  # between the vertices
    assert (np.diff(match.embedding.history) < 0).all()


def test_a_plain_table_with_gaps_and_a_new_object():
    points = sheet(60, 1)[0]
    table = pdist(points[1:])
    table[::7] = np.nan
    fit = generalized_mds(table, sheet_mesh(2500, 1))
    assert np.median(np.linalg.norm(fit.coordinates - rolled(points[1:], 1), axis=1)) < 0.01 * DIAMETER
    assert_allclose(fit.project(cdist(points[:1], points[1:])), rolled(points[:1], 1), atol=0.01)


def test_a_part_into_the_whole():
    whole = blob(0)
    part = Mesh(whole.vertices, whole.faces[(whole.vertices[whole.faces, 0] > -0.2).all(axis=1)])
    match = match_surfaces(part, whole, 50)
    assert (
        np.median(np.linalg.norm(match.source_points - match.target_points, axis=1))
        < 0.01 * pdist(whole.vertices).max()
    )


def test_a_shape_matches_a_renumbered_copy_of_itself():
    shape = blob(2)
    match = match_surfaces(shape, Mesh(shape.vertices[::-1], 641 - shape.faces[::-1]), 30)
    assert_allclose(match.target_points, match.source_points, atol=0.005)


def test_bent_copies_are_nearer_than_other_shapes():
    flat, (points, faces) = sheet_mesh(400, 0), sheet(500, 2)
    bent = [sheet_mesh(500, 0.8), sheet_mesh(600, 2)]
    dented = np.column_stack([points, np.exp(-4 * ((points - [1.3, 0.8]) ** 2).sum(axis=1))])
    others = [Mesh(rolled(points * [0.85, 1.15], 1), faces), Mesh(dented, faces)]
    near, far = ([match_surfaces(flat, mesh, 30).distortion for mesh in meshes] for meshes in (bent, others))
    assert 2 * max(near) < min(far)


@pytest.mark.parametrize("kind", ["obj", "ply", "off"])
def test_files(tmp_path, kind):
    mesh = blob(1)
    trimesh.Trimesh(mesh.vertices, mesh.faces).export(tmp_path / f"blob.{kind}")
    read = Mesh.read(tmp_path / f"blob.{kind}")
    assert_allclose(read.vertices[read.faces], mesh.vertices[mesh.faces], atol=1e-6)


@pytest.mark.parametrize(
    ("faces", "cause"),
    [
        ([], "empty"),
        ([[0, 1, 2], [3, 4, 5]], "disconnected: it has 2 pieces"),
        ([[0, 1, 2], [0, 1, 3], [1, 0, 4]], "non-manifold: more than two faces"),
        ([[0, 1, 2], [2, 3, 4]], "non-manifold: separate sheets touch at vertex 2"),
        ([[0, 1, 6]], "from 0 to 5"),
    ],
)
def test_bad_meshes(faces, cause):
    with pytest.raises(ValueError, match=cause):
        Mesh(np.random.default_rng(0).uniform(size=(6, 3)), faces)
