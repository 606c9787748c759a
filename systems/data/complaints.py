"""What msgspec says of a wrong value, in the words of someone who writes data and not Python."""

import re

from scathe.components.errors import shown

_KINDS = {
    "int": "a whole number",
    "float": "a number",
    "str": "text",
    "bool": "true or false",
    "array": "a list",
    "object": "a table",
    "null": "nothing",
}
_LIMITS = {">=": "at least ", "<=": "at most ", ">": "above ", "<": "below ", None: ""}
_EXPECTED = re.compile(
    r"Expected `(?P<kinds>[^`]+)`"
    r"(?:, got `(?P<got>\w+)`"
    r"|(?P<length> of (?:at (?P<end>least|most) )?length)? (?:(?P<sign>[<>]=?) )?"
    r"(?P<limit>-?[0-9][0-9.e+]*)(?:, got [0-9]+)?"
    r"| matching regex .*)"
)
_OTHERS = {
    r"Object missing required field `(.*)`": r"lacks the field \1",
    r"Object contains unknown field `(.*)`": r"has the unknown field \1",
    r"Invalid (?:enum )?value (.*)": r"cannot be \1",
}
_UNKNOWN = object()


def complaint(error: Exception, value: object = _UNKNOWN) -> str:
    """As in "must be a whole number, not 'ten'". `value` is what was converted. Any other error is left as it is."""
    text, _, place = str(error).partition(" - at `")
    place = place.removesuffix("`").replace("key` in `", "").lstrip("$.")
    if found := _EXPECTED.fullmatch(text):
        # With a place, the fault is somewhere inside the value.
        given = shown(value) if value is not _UNKNOWN and not place else _KINDS.get(found["got"], found["got"])
        text = _wanted(found) + (f", not {given}" if given else "")
    for pattern, plain in _OTHERS.items():
        text = re.sub(f"^{pattern}$", plain, text)
    return f"{place}: {text}" if place else text


def _wanted(found: re.Match[str]) -> str:
    kinds = [kind for kind in found["kinds"].split(" | ") if kind != "null"] or ["null"]
    if found["got"]:
        is_any_number = "float" in kinds
        return "must be " + " or ".join(_KINDS.get(kind, kind) for kind in kinds if kind != "int" or not is_any_number)
    if not found["limit"]:
        return "is not in the right form"
    number = float(found["limit"])
    limit = (f"at {found['end']} " if found["end"] else _LIMITS[found["sign"]]) + f"{number:,.15g}"
    if not found["length"]:
        return f"must be {limit}"
    return f"must have {limit} {'character' if kinds == ['str'] else 'item'}{'s' * (number != 1)}"
