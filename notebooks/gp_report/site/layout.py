"""Arranges nbconvert's page as an article: a title, the findings, the contents, then the rest."""

from copy import copy
from itertools import count
from urllib.parse import quote

from bs4 import BeautifulSoup, Tag

HEADINGS = ".jp-RenderedMarkdown :is(h1, h2, h3, h4, h5, h6)"
FEWEST_CONTENTS = 9  # a shorter page needs none


def arrange(page: BeautifulSoup, title: str | None, show_code: bool) -> None:
    """Without a title of its own, the notebook's first top-level heading becomes one."""
    top, opening, contents, switch = page.select("main > :is(h1, .opening, nav, .switch)", limit=4)
    _give_unique_ids(page.select(HEADINGS))
    first = page.select_one(".jp-RenderedMarkdown h1")
    if first and title:
        for heading in page.select(HEADINGS):
            heading.name = f"h{min(int(heading.name[1]) + 1, 6)}"
    elif first:
        top.replace_with(first)
        page.select("title")[0].string = _unlinked(first).get_text()

    opening.extend(_cells_tagged(page, "findings"))
    if folded := _cells_tagged(page, "folded"):
        _fold(page, folded[0])

    listed = [h for h in page.select(f"main > .jp-Cell {HEADINGS}") if h.name <= "h3"]
    highest = min((heading.name for heading in listed), default="")
    for heading in listed:
        link = _unlinked(heading)
        link.name, link.attrs = "a", {"href": f"#{heading['id']}"}
        level = "chapter" if heading.name == highest else "section"
        contents.select("ul")[0].append(item := page.new_tag("li", attrs={"class": level}))
        item.append(link)
    if len(listed) < FEWEST_CONTENTS:
        contents.decompose()

    if not page.select_one(".jp-Editor, .code"):
        switch.decompose()
    elif show_code:
        switch.select("input")[0]["checked"] = ""


def _give_unique_ids(headings: list[Tag]) -> None:
    """The first of two like headings keeps the id, so a link goes where it does in Jupyter."""
    taken = set()
    for heading in headings:
        name = str(heading.get("id") or quote(heading.get_text().replace(" ", "-")))
        names = (f"{name}-{i}" if i > 1 else name for i in count(1))
        heading["id"] = next(name for name in names if name not in taken)
        taken.add(heading["id"])
        for anchor in heading.select(".anchor-link"):
            anchor["href"] = f"#{heading['id']}"


def _unlinked(heading: Tag) -> Tag:
    """A copy that can stand inside a link, or elsewhere on the page."""
    heading = copy(heading)
    for link in heading.select("a"):
        link.decompose() if "anchor-link" in link.get_attribute_list("class") else link.unwrap()
    return heading


def _cells_tagged(page: BeautifulSoup, tag: str) -> list[Tag]:
    return page.select(f"main > .jp-Cell:is(.celltag_{tag}, :has(.celltag_{tag}))")


def _fold(page: BeautifulSoup, first: Tag) -> None:
    rest = list(first.next_siblings)
    details = first.wrap(page.new_tag("details"))
    details.extend(rest)
    summary = first.select_one(HEADINGS) or page.new_tag("summary", string="More")
    summary.name = "summary"
    details.insert(0, summary)
