"""The numbers that dlib's and CVAT's XML keep in attributes."""

from xml.etree.ElementTree import Element

from symgui.io.text_file import ContentError, number


def attribute_number(element: Element, key: str, text: str | None = None) -> float:
    """The attribute as a number; or `text`, which is a piece of it."""
    text = element.get(key, "") if text is None else text
    try:
        return number(text.strip(), 0)
    except ContentError:
        raise ContentError(f"the {key} of a <{element.tag}> is {text[:40]!r}, not a number") from None


def image_size(image: Element) -> tuple[int, int] | None:
    if not image.get("width") or not image.get("height"):
        return None
    width, height = int(attribute_number(image, "width")), int(attribute_number(image, "height"))
    return (width, height) if width > 0 and height > 0 else None
