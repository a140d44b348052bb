"""The controls that a series can offer, and checks for the traits that they set."""

from collections.abc import Iterable, Mapping
from typing import Any

import traitlets

from .scenes import Buttons, Names, Scrubber


def buttons(label: str, trait: str, options: Mapping[str, Any]) -> Buttons:
    """One button per named value of a trait."""
    return presets(label, {name: {trait: value} for name, value in options.items()})


def presets(label: str, options: Mapping[str, dict[str, Any]]) -> Buttons:
    """One button per named setting of several traits."""
    return {"kind": "buttons", "label": label, "options": [{"name": n, "sets": s} for n, s in options.items()]}


def switches(label: str, trait: str, names: Iterable[str]) -> Names:
    """Buttons that each put a name into a list trait, or take it out."""
    return {"kind": "switches", "label": label, "trait": trait, "names": list(names)}


def menu(label: str, trait: str, names: Iterable[str]) -> Names:
    """A drop-down list that sets a trait to the position of the chosen name."""
    return {"kind": "choices", "label": label, "trait": trait, "names": list(names)}


def scrubber(label: str, trait: str, *, suffix: str = "", play: bool = False, typed: bool = False) -> Scrubber:
    """A slider over a trait's stops, perhaps with play and step buttons or a box to type in."""
    return {"kind": "scrubber", "label": label, "trait": trait, "suffix": suffix, "play": play, "typed": typed}


def within(proposal: Any, low: float, high: float) -> Any:
    """The proposed value of a trait, refused unless it lies in the range."""
    if not low <= proposal.value <= high:
        raise traitlets.TraitError(f"{proposal.trait.name} must be from {low:g} to {high:g}; got {proposal.value}.")
    return proposal.value


def one_of(proposal: Any, choices: Iterable[Any]) -> Any:
    """The proposed value of a trait, refused unless it is among the choices."""
    if proposal.value not in choices:
        raise traitlets.TraitError(f"{proposal.trait.name} must be one of {list(choices)}; got {proposal.value!r}.")
    return proposal.value
