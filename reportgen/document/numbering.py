"""Numbers the tables and figures in the order that they stand, so that a review can cite them."""

from collections import Counter
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from reportgen.document.context import Context
from reportgen.document.model.blocks import Block, Figure, KeptTogether, Section, SideBySide, SmallPrint
from reportgen.document.model.matrices import Boxes, Grid
from reportgen.document.model.tables import Table
from reportgen.document.model.text import Text


class Numbering:
    def __init__(self, context: Context) -> None:
        self._say = context.wording.common
        self._so_far: Counter[str] = Counter()

    def section(self, section: Section) -> Section:
        return replace(section, blocks=tuple(map(self._block, section.blocks)))

    def _next(self, phrase: str) -> Text:
        self._so_far[phrase] += 1
        return self._say(phrase, number=self._so_far[phrase])

    def _figure(self, figure: Figure) -> Figure:
        return replace(figure, number=self._next("figure_number"))

    def _block(self, block: Block) -> Block:
        if isinstance(block, Table | Boxes | Grid):
            return replace(block, number=self._next("table_number"))
        if isinstance(block, Figure):
            return self._figure(block)
        if isinstance(block, SideBySide):
            return replace(block, figures=tuple(map(self._figure, block.figures)))
        if isinstance(block, KeptTogether | SmallPrint):
            return replace(block, blocks=tuple(map(self._block, block.blocks)))
        return block


def figures_in(blocks: Iterable[Block]) -> Iterator[Figure]:
    for block in blocks:
        if isinstance(block, Figure):
            yield block
        elif isinstance(block, SideBySide):
            yield from block.figures
        elif isinstance(block, KeptTogether | SmallPrint):
            yield from figures_in(block.blocks)
