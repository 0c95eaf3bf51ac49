"""Shades of the accent colour."""


def _channels(colour: str) -> list[int]:
    return list(bytes.fromhex(colour[1:]))


def tint(colour: str, strength: float) -> str:
    return "#" + bytes(round(255 - strength * (255 - channel)) for channel in _channels(colour)).hex()


def legible(colour: str) -> str:
    """Darkened until text in it has a contrast of 4.5 to 1 on white."""
    channels = _channels(colour)
    while (
        sum(share * (channel / 255) ** 2.2 for share, channel in zip((0.2126, 0.7152, 0.0722), channels, strict=True))
        > 0.16
    ):
        channels = [channel * 9 // 10 for channel in channels]
    return "#" + bytes(channels).hex()
