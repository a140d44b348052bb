"""Distances over meshes whose true distances are known, between points anywhere in their faces."""

import pickle

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose
from scipy.sparse.csgraph import shortest_path
from scipy.spatial import Delaunay
from scipy.spatial.distance import cdist, pdist, squareform

from mdscore import TooLargeError, generalized_mds, match_surfaces
from mdscore.spaces import Mesh


def grid(columns, rows):
    points = np.mgrid[:columns, :rows].reshape(2, -1).T.astype(float)
    index = np.arange(columns * rows).reshape(columns, rows)
    a, b, c, d = (corner.ravel() for corner in (index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]))
    return points, np.vstack([np.column_stack([a, b, c]), np.column_stack([a, c, d])])


def uneven():
    rng = np.random.default_rng(0)
    points = np.vstack([rng.uniform(size=(1000, 2)) * 0.05, rng.uniform(size=(40, 2)), grid(2, 2)[0]])
    return points, Delaunay(points).simplices


def with_flat_faces():
    """A grid in which one column of squares has no width."""
    points, faces = grid(12, 12)
    points[points[:, 0] > 5, 0] -= 1
    return points, faces


def with_faces_either_way_up():
    points, faces = grid(15, 15)
    return points, np.random.default_rng(0).permuted(faces, axis=1)


def in_space(points):
    return np.pad(points, ((0, 0), (0, 1)))


def in_faces(points, faces, count=80):
    """Random points inside faces, and a few vertices."""
    rng = np.random.default_rng(1)
    weights = rng.dirichlet([1, 1, 1], count)
    weights[:8] = [1, 0, 0]
    return np.einsum("ik,ikx->ix", weights, points[faces[rng.choice(len(faces), count)]])


def assert_right(found, true):
    slack = 1e-6 * true.max()
    assert (found >= true - slack).all()
    assert (found <= 1.01 * true + slack).all()


FLAT = {
    "one triangle": lambda: (np.array([[0.0, 0], [5, 0], [9, 1]]), np.array([[0, 1, 2]])),
    "two triangles": lambda: grid(2, 2),
    "long strip": lambda: grid(900, 4),
    "uneven": uneven,
    "obtuse": lambda: (grid(25, 25)[0] @ [[1, 0], [4, 0.5]], grid(25, 25)[1]),
    "slivers": lambda: (grid(25, 25)[0] * [1, 40], grid(25, 25)[1]),
    "tiny": lambda: (grid(9, 9)[0] * 1e-12, grid(9, 9)[1]),
    "flat faces": with_flat_faces,
    "either way up": with_faces_either_way_up,
}


@pytest.mark.parametrize("name", FLAT)
def test_on_a_convex_flat_mesh_paths_are_straight(name):
    points, faces = FLAT[name]()
    spots = in_space(in_faces(points, faces))
    assert_right(Mesh(in_space(points), faces).distances(spots, spots), cdist(spots, spots))


def test_creases_change_no_distance():
    def pleated(points):
        x, y = points.T
        return np.column_stack([0.1 * x, y, np.sqrt(0.99) * np.abs(x % 6 - 3)])

    points, faces = grid(25, 12)
    spots = in_faces(points, faces)
    assert_right(Mesh(pleated(points), faces).distances(pleated(spots), pleated(spots)), cdist(spots, spots))


@pytest.mark.parametrize("fineness", [1, 8])
def test_paths_bend_round_a_hole(fineness):
    points, faces = grid(3 * fineness + 1, 3 * fineness + 1)
    points = points / fineness - 1.5
    faces = faces[np.abs(points[faces].mean(axis=1)).max(axis=1) > 0.5]
    nodes = np.vstack([in_faces(points, faces, 50)[8:], grid(2, 2)[0] - 0.5])
    # A line misses the square if an axis, or its own normal, parts the two.
    one, other = nodes[:, None], nodes[None]
    beside = ((np.minimum(one, other) >= 0.5) | (np.maximum(one, other) <= -0.5)).any(axis=2)
    passing = (
        np.abs(one[..., 0] * other[..., 1] - one[..., 1] * other[..., 0]) >= np.abs(one - other).sum(2) / 2 - 1e-12
    )
    true = shortest_path(cdist(nodes, nodes) * (beside | passing))
    assert_right(Mesh(in_space(points), faces).distances(in_space(nodes), in_space(nodes)), true)


@pytest.mark.parametrize("sides", [40, 300])
def test_paths_take_the_shorter_way_round_a_tube(sides):
    tube = trimesh.creation.cylinder(1, 6, sections=sides)
    faces = tube.faces[np.abs(tube.face_normals[:, 2]) < 0.5]
    spots, sector = in_faces(tube.vertices, faces), 2 * np.pi / sides
    angles = np.arctan2(spots[:, 1], spots[:, 0]) / sector
    side = 2 * np.sin(sector / 2)
    unrolled = side * (angles // 1) + np.cos(sector / 2) * np.tan(sector * (angles % 1 - 0.5))
    round_it = np.abs(unrolled[:, None] - unrolled)
    true = np.hypot(np.minimum(round_it, sides * side - round_it), spots[:, 2, None] - spots[:, 2])
    assert_right(Mesh(tube.vertices, faces).distances(spots, spots), true)


def test_distances_to_the_vertices_of_a_fan():
    angles = np.linspace(0, 2 * np.pi, 400, endpoint=False)
    points = in_space(np.column_stack([np.cos(angles), np.sin(angles)]))
    faces = np.array([[0, i, i + 1] for i in range(1, 399)])
    mesh, spots = Mesh(points, faces), in_faces(points, faces, 600)
    assert_right(mesh.distances(spots[:20], mesh.vertices), cdist(spots[:20], points))
    assert_right(mesh.distances(spots[:20], spots), cdist(spots[:20], spots))


def test_a_can_of_thin_triangles_is_matched_with_itself():
    can = trimesh.creation.cylinder(1, 4, sections=120)
    mesh = Mesh(can.vertices, can.faces)
    assert match_surfaces(mesh, mesh, 20).distortion < 0.002


def prism(radii):
    """An open tube of height 4, over an outline with these radii at equal angles."""
    n = len(radii)
    outline = radii * np.exp(2j * np.pi * np.arange(n) / n)
    points, faces = grid(n + 1, 2)
    vertices = np.column_stack([outline.real.repeat(2), outline.imag.repeat(2), 4 * points[: 2 * n, 1]])
    return vertices, faces % (2 * n)


def test_merging_thin_triangles_keeps_the_distances_and_the_surface():
    vertices, faces = prism(np.ones(1500))
    mesh, spots = Mesh(vertices, faces), in_faces(vertices, faces)
    around = spots[:, 0] + 1j * spots[:, 1]
    true = np.hypot(np.angle(around[:, None] / around), spots[:, 2, None] - spots[:, 2])
    assert_allclose(mesh.distances(spots, spots), true, rtol=0.005, atol=1e-4)
    fit = generalized_mds(true[:10, :10], mesh, init=spots[:10])
    assert_allclose(np.hypot(*fit.coordinates.T[:2]), 1, atol=3e-6)


def test_too_many_thin_triangles_that_give_the_shape_are_refused():
    vertices, faces = prism(1 + 0.002 * (np.arange(6000) % 2))
    with pytest.raises(TooLargeError, match=r"long, thin.*remesh"):
        Mesh(vertices, faces).distances(vertices[:2], vertices[:2])


def test_dudeneys_spider_walks_forty_feet_to_the_fly():
    room = trimesh.creation.box([30, 12, 12])
    spider, fly = np.array([[-15.0, 0, 5]]), np.array([[15.0, 0, -5]])
    assert_allclose(Mesh(room.vertices, room.faces).distances(spider, fly), 40, rtol=1e-6)


@pytest.mark.parametrize("name", ["two triangles", "long strip", "uneven", "flat faces", "either way up"])
def test_fits_and_new_objects_land_between_the_vertices(name):
    points, faces = FLAT[name]()
    spots = in_space(np.random.default_rng(2).uniform(0.02, 0.98, (25, 2)) * points.max(axis=0))
    old, new, size = spots[:20], spots[20:], points.max()
    start = old + np.random.default_rng(3).normal(size=old.shape) * 0.02 * points.max(axis=0).min()
    fit = generalized_mds(pdist(old), Mesh(in_space(points), faces), init=start)
    assert_right(fit.distances, squareform(pdist(fit.coordinates)))
    assert fit.distortion < 0.002
    assert_allclose(cdist(fit.project(cdist(new, old)), fit.coordinates), cdist(new, old), atol=0.003 * size)


def test_a_match_can_be_pickled():
    points, faces = grid(5, 4)
    match = match_surfaces(Mesh(in_space(points), faces), Mesh(in_space(points[:, ::-1]), faces), 8, n_init=2)
    saved = pickle.dumps(match)
    copy, rows = pickle.loads(saved), match.embedding.distances[:2]
    assert len(saved) < 20_000
    assert copy.distortion == match.distortion
    assert_allclose(copy.embedding.project(rows), match.embedding.project(rows))


def test_a_mesh_with_no_area_is_refused():
    with pytest.raises(ValueError, match="any area"):
        Mesh(np.outer(range(3), [1, 0, 0]), [[0, 1, 2]])
