"""Just enough of a DOM to ask about a page. It also insists that every tag is closed in order."""

from __future__ import annotations

from collections.abc import Iterator
from html.parser import HTMLParser

VOID_TAGS = {"meta", "link", "img", "input", "col", "wbr"}

Attributes = list[tuple[str, str | None]]


class Element:
    def __init__(self, tag: str, attributes: Attributes) -> None:
        self.tag = tag
        self.attributes = {name: value or "" for name, value in attributes}
        self.children: list[Element | str] = []

    def __getitem__(self, attribute: str) -> str:
        return self.attributes[attribute]

    @property
    def text(self) -> str:
        return "".join(child if isinstance(child, str) else child.text for child in self.children)

    def descendants(self) -> Iterator[Element]:
        for child in self.children:
            if isinstance(child, Element):
                yield child
                yield from child.descendants()

    def matches(self, step: str) -> bool:
        if step.startswith("#"):
            return self.attributes.get("id") == step[1:]
        tag, *classes = step.split(".")
        own_classes = self.attributes.get("class", "").split()
        return tag in ("", self.tag) and set(classes) <= set(own_classes)

    def all(self, selector: str) -> list[Element]:
        """The descendants that match steps such as "#results td.f a"."""
        found = [self]
        for step in selector.split():
            found = [e for parent in found for e in parent.descendants() if e.matches(step)]
        return found

    def one(self, selector: str) -> Element:
        found = self.all(selector)
        assert len(found) == 1, f"{len(found)} elements match {selector!r}"
        return found[0]

    def texts(self, selector: str) -> list[str]:
        return [element.text for element in self.all(selector)]

    def links(self, selector: str) -> list[str]:
        return [element["href"] for element in self.all(selector)]


class _Builder(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.open = [Element("document", [])]

    def handle_starttag(self, tag: str, attrs: Attributes) -> None:
        element = Element(tag, attrs)
        self.open[-1].children.append(element)
        if tag not in VOID_TAGS:
            self.open.append(element)

    def handle_endtag(self, tag: str) -> None:
        closed = self.open.pop()
        assert closed.tag == tag, f"</{tag}> closes <{closed.tag}>"

    def handle_data(self, data: str) -> None:
        self.open[-1].children.append(data)


def parse(body: bytes) -> Element:
    builder = _Builder()
    builder.feed(body.decode("utf-8"))
    assert len(builder.open) == 1, f"<{builder.open[-1].tag}> is never closed"
    return builder.open[0]
