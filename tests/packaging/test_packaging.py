import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib

import pytest
from helpers import ROOT
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

USE = """
import sys, mdscore, mdswidgets
assert mdscore.__file__.startswith(sys.argv[1]) and mdswidgets.__file__.startswith(sys.argv[1])
widget = mdswidgets.ClassicalScaling(mdscore.datasets.dogs_and_wolves())
widget.save_html("page.html")
print(widget.embedding.eigenvalues.round(1), mdscore.datasets.industry_purchases().shape)
"""


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def wheel(folder):
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT)  # by way of the sdist
    return next(folder.glob("*.whl"))


def git_url(folder):
    """A repository of the working tree, so that uncommitted work is tested too."""
    for name in run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    for step in (["init"], ["add", "."], ["-c", "user.name=test", "-c", "user.email=", "commit", "-m", "Test"]):
        run("git", *step, cwd=folder)
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_installs_and_works_outside_the_checkout_without_node(tmp_path, source):
    tools, site = tmp_path / "bin", tmp_path / "site"
    tools.mkdir()
    (tools / "git").symlink_to(shutil.which("git"))
    requirement, bare = source(tmp_path / "source"), os.environ | {"PATH": str(tools)}
    run(
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-build-isolation",
        "--target",
        site,
        requirement,
        env=bare,
    )
    # -S leaves out the editable install, whose path file would otherwise stand in for a missing module.
    bare["PYTHONPATH"] = os.pathsep.join([str(site), sysconfig.get_path("purelib")])
    assert run(sys.executable, "-S", "-c", USE, site, cwd=tmp_path, env=bare) == "[3820.5 1320.6] (71, 71)\n"


def test_the_committed_bundles_are_current(tmp_path):
    run("node", "widgets/js/build.mjs", tmp_path, cwd=ROOT)
    fresh, committed = (
        {f.name: f.read_bytes() for f in folder.iterdir()} for folder in (tmp_path, ROOT / "widgets/mdswidgets/static")
    )
    assert [name for name in fresh | committed if fresh.get(name) != committed.get(name)] == [], "run make bundles"


@pytest.mark.parametrize(
    ("name", "groups"), [("requirements.txt", ["all", "dev"]), (".binder/requirements.txt", ["all"])]
)
def test_the_pins_cover_what_is_declared(name, groups):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = [wanted for group in groups for wanted in project["optional-dependencies"][group]]
    *lines, last = (ROOT / name).read_text().splitlines()
    pins = {canonicalize_name(pin.name): next(iter(pin.specifier)).version for pin in map(Requirement, lines)}
    assert last == "-e ."
    for wanted in map(Requirement, project["dependencies"] + extras):
        assert pins[canonicalize_name(wanted.name)] in wanted.specifier, "run make pin"


def test_importing_the_library_loads_nothing_heavy():
    loaded = run(sys.executable, "-c", "import sys, mdscore; print(*sys.modules)").split()
    assert {
        "pandas",
        "matplotlib",
        "anywidget",
        "sklearn",
        "dask",
        "chardet",
        "scipy.optimize",
        "mdswidgets",
    }.isdisjoint(loaded)
