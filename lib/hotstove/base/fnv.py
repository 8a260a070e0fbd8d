"""A short stable digest that costs no import. Not for anything that an adversary must not forge."""


def fnv1a(text: str) -> str:
    """64-bit FNV-1a over UTF-8, as 16 hex digits."""
    value = 0xCBF29CE484222325
    for byte in text.encode("utf-8", "surrogatepass"):
        value = ((value ^ byte) * 0x100000001B3) & 0xFFFFFFFFFFFFFFFF
    return f"{value:016x}"
