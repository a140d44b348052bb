"""One summary of a result, shown as text or as HTML."""

from dataclasses import dataclass
from html import escape


@dataclass(frozen=True)
class Summary:
    title: str
    facts: dict[str, str]

    def text(self) -> str:
        width = max(map(len, self.facts))
        return "\n".join([self.title, *(f"  {name:<{width}}  {fact}" for name, fact in self.facts.items())])

    def html(self) -> str:
        left = 'style="text-align:left"'
        rows = "".join(
            f'<tr><th scope="row" {left}>{inert(name)}</th><td {left}>{inert(fact)}</td></tr>'
            for name, fact in self.facts.items()
        )
        caption = f'<caption style="caption-side:top;text-align:left;color:inherit">{inert(self.title)}</caption>'
        return f'<table class="mds-summary">{caption}{rows}</table>'


def inert(text: str) -> str:
    # A dollar sign in an element of its own cannot open a formula in Jupyter.
    return escape(text).replace("$", "<span>$</span>")


class Summarized:
    """Prints its `_summary` in a terminal and in a notebook."""

    def _summary(self) -> Summary:
        raise NotImplementedError

    def __repr__(self) -> str:
        return self._summary().text()

    def _repr_html_(self) -> str:
        return self._summary().html()


def headline(result: Summarized) -> str:
    """The first line of a result's summary, which says what it is."""
    return result._summary().title


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
