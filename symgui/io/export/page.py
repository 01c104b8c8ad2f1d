"""HTML pages that stand alone. Text is escaped wherever it goes, unless it is `Html` already."""

import os
from collections.abc import Iterable
from html import escape
from pathlib import Path

_STYLE = """
:root { color-scheme: light dark; --line: #8884; --muted: #888; --warning: #d55e00 }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 76rem; margin: 2rem auto; padding: 0 1rem }
h1 { margin-bottom: .2rem } h1, figcaption, .warning { overflow-wrap: anywhere }
h2 { margin-top: 2rem; font-size: 1.15rem }
.pictures { display: grid; grid-template-columns: repeat(auto-fill, minmax(var(--width, 16rem), 1fr)) }
.pictures { gap: .8rem }
figure { margin: 0; break-inside: avoid }
img, svg { display: block; width: 100%; height: auto; border-radius: 6px }
figcaption { font-size: .9rem; padding: .3rem 0 }
table { border-collapse: collapse }
th, td { text-align: left; padding: .3rem 1.5rem .3rem 0; vertical-align: top }
tr { border-bottom: 1px solid var(--line) }
.muted { color: var(--muted) } .warning { border-left: 4px solid var(--warning); padding-left: .6rem }
.missing { display: grid; place-items: center; aspect-ratio: 3; border: 1px dashed var(--muted) }
"""
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


class Html(str):
    """Markup that is safe to put in a page as it is."""


def tag(name: str, /, *content: object, **attributes: object) -> Html:
    """An element. In attributes, a last underscore is dropped, as in `class_`, and others become hyphens."""
    settings = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escape(str(value))}"' for key, value in attributes.items()
    )
    if name in ("img", "meta"):
        return Html(f"<{name}{settings}>")
    inside = "".join(part if isinstance(part, Html) else escape(str(part)) for part in content)
    return Html(f"<{name}{settings}>{inside}</{name}>\n")


def without_folders(message: str, files: Iterable[Path]) -> str:
    """A page may be passed on, so a message in it loses the folders of the `files` that it may name."""
    folders = {str(path.parent) for file in files for path in (file, file.resolve()) if path.parent.name}
    for folder in sorted(folders, key=len, reverse=True):
        message = message.replace(folder + os.sep, "")
    return message


def table(rows: Iterable[Iterable[object]], headings: Iterable[str] = ()) -> Html:
    head = [tag("th", heading) for heading in headings]
    body = (tag("tr", *(tag("td", cell) for cell in row)) for row in rows)
    return tag("table", *([tag("tr", *head)] if head else []), *body)


def figure(address: str, caption: str) -> Html:
    return tag("figure", tag("img", src=address, alt=caption), tag("figcaption", caption))


def page(title: str, *body: Html) -> str:
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        tag("title", title),
        tag("style", Html(_STYLE)),
    )
    return "<!doctype html>\n" + tag("html", head, tag("body", tag("h1", title), *body), lang="en")
