"""Shades of the accent colour."""

LUMINANCE_SHARES = (0.2126, 0.7152, 0.0722)
LIGHTEST_TEXT = 0.16
"""A relative luminance that keeps a contrast of 4.5 to 1 on white."""


def _channels(colour: str) -> list[int]:
    return list(bytes.fromhex(colour[1:]))


def _luminance(channels: list[int]) -> float:
    return float(sum(share * (channel / 255) ** 2.2 for share, channel in zip(LUMINANCE_SHARES, channels, strict=True)))


def tint(colour: str, strength: float) -> str:
    return "#" + bytes(round(255 - strength * (255 - channel)) for channel in _channels(colour)).hex()


def legible(colour: str) -> str:
    """Darkened until text in it can be read on white."""
    channels = _channels(colour)
    while _luminance(channels) > LIGHTEST_TEXT:
        channels = [channel * 9 // 10 for channel in channels]
    return "#" + bytes(channels).hex()
