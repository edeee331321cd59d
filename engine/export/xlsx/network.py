"""The sheets Network and Weights: from the user's columns to the answers, a row for each neuron."""

import math
from collections.abc import Mapping, Sequence
from functools import reduce
from itertools import count

import numpy as np
from xlsxwriter.utility import xl_rowcol_to_cell

from ...ops.expression import Tensor
from ..calculator import Calculator, recorded
from ..pipeline import Cells, Units
from ..plain_layers import INPUTS, PlainLayer
from .sheet import Sheet, width_for
from .terms import MISSING, Printer, Term

SUM, OUTPUT, WORKING = 1, 2, 3
FIRST_ROW = 4
# The product's scale, paler so that the figures can be read.
NEGATIVE, POSITIVE = "#F5B977", "#72ACD8"


class Block:
    """Some rows of the sheet Network, one for each unit."""

    def __init__(self, sheet: Sheet, row: int) -> None:
        self.sheet, self.row, self._spare = sheet, row, count(WORKING)
        self.printer = Printer(lambda term: self.store(term, next(self._spare), "figure quiet"))

    def keep(self, text: str, value: str | float) -> str:
        """Writes a formula of a word into a spare cell, and gives that."""
        self.sheet.formula(self.row, column := next(self._spare), text, value, "quiet right")
        return str(xl_rowcol_to_cell(self.row, column))

    def store(self, term: Term, column: int, style: str = "figure") -> Term:
        if term.gaps and not term.stored:
            term = Term([f'IFERROR({x},"{MISSING}")' for x in term.texts], term.values, gaps=True)
        rows = range(self.row, self.row + len(term.texts))
        for row, text, value in zip(rows, term.texts, term.values.tolist(), strict=True):
            self.sheet.formula(row, column, text, value if math.isfinite(value) else MISSING, style)
        addresses = [xl_rowcol_to_cell(row, column) for row in rows]
        return Term(addresses, term.values, gaps=term.gaps, stored=True)


class Arithmetic:
    def __init__(self, calculator: Calculator, network: Sheet, weights: Sheet) -> None:
        self._calculator, self._network, self._weights = calculator, network, weights
        self._row = self._weights_row = FIRST_ROW
        self._outputs: dict[str, Term] = {}
        self._names = {INPUTS: calculator.input_names}
        for layer in calculator.layers:
            self._names[layer.name] = tuple(f"{layer.title}: {unit}" for unit in layer.units)
        names = [name for each in self._names.values() for name in each]
        network.widths(width_for(names, 24), 14, 14)
        network.write(0, 0, "Network", "title")
        network.write(1, 0, "Each neuron is a row. Grey figures are steps on the way.", "quiet")
        weights.widths(width_for(names, 24))
        widest = max(calculator.layers, key=lambda layer: len(layer.units))
        weights.raw.set_column(1, len(widest.units), width_for(calculator.layers[-1].units, 10))
        weights.raw.freeze_panes(0, 1)
        weights.write(0, 0, "Weights", "title")
        weights.write(1, 0, "Each column is a neuron. An empty cell is a cut wire.", "quiet")
        weights.write(2, 0, "Any batch norm or sigmoid's steepness is multiplied in.", "quiet")

    def columns(self, names: Sequence[str]) -> list[Block]:
        """Gives a row for each."""
        note = "A date counts days from 1970, and a category is its place in Lists, from 0."
        row = self._section("Columns", note, ("Column", "", "As a number"), names).row
        return [Block(self._network, row + place) for place in range(len(names))]

    def answers(self, columns: Mapping[str, Term]) -> list[Term]:
        """Gives the cells of each target's number, or of its units' probabilities."""
        self._inputs(columns)
        for done, layer in enumerate(layers := self._calculator.layers):
            self._calculator.job.progress(done / len(layers) / 2)
            self._layer(layer)
        pipeline = self._calculator.pipeline
        readout, outputs = pipeline.model.project.readout, self._outputs[layers[-1].name]
        heads = ("Target", "", "Probability" if readout.classifies else "Value")
        row = self._section("Answers", "", heads, readout.names).row
        return [
            self._answer(Block(self._network, row + span.start), formula, outputs)
            for formula, span in zip(pipeline.answers, readout.spans, strict=True)
        ]

    def _answer(self, block: Block, formula: Tensor, outputs: Term) -> Term:
        def units(meaning: Cells | Units) -> Term:
            assert isinstance(meaning, Units)
            return outputs.part(meaning.span)

        return block.store(block.printer.printed(formula, units), OUTPUT)

    def _inputs(self, columns: Mapping[str, Term]) -> None:
        def cells(meaning: Cells | Units) -> Term:
            assert isinstance(meaning, Cells)
            return columns[meaning.column]

        note = "Filled where missing, and scaled, as in training."
        row = self._section("Inputs", note, ("Input", "", "Output"), self._names[INPUTS]).row
        units = []
        for place, formula in enumerate(self._calculator.pipeline.inputs):
            block = Block(self._network, row + place)
            term = block.printer.printed(formula, cells)
            units.append(block.store(Term(term.texts, term.values), OUTPUT))
        values = np.concatenate([unit.values for unit in units])
        self._outputs[INPUTS] = Term([unit.texts[0] for unit in units], values, stored=True)
        _shade(self._network, row, OUTPUT, row + len(units) - 1, OUTPUT)

    def _layer(self, layer: PlainLayer) -> None:
        note = f"{layer.function.title}: {layer.function.formula}"
        block = self._section(layer.title, note, ("Neuron", "Sum", "Output"), layer.units)
        total = reduce(lambda *two: block.printer.step("add", two), self._products(layer))
        sums = block.store(total, SUM)
        outputs = block.printer.printed(recorded(layer.function, len(layer.units)), lambda _: sums)
        self._outputs[layer.name] = block.store(outputs, OUTPUT)
        _shade(self._network, block.row, OUTPUT, block.row + len(layer.units) - 1, OUTPUT)

    def _products(self, layer: PlainLayer) -> list[Term]:
        """Writes the layer's weights, and gives what each source and the bias add to its sums."""
        sheet, columns, terms = self._weights, range(1, len(layer.units) + 1), []
        sheet.write(self._weights_row, 0, layer.title, "section")
        sheet.heads(self._weights_row + 1, ("From ↓  to →", *layer.units))
        first = row = self._weights_row + 2
        for source in (each for each in layer.sources if each.present.any()):
            fed, names = self._outputs[source.name], self._names[source.name]
            texts = [f"SUMPRODUCT({fed.range},{sheet.cells(row, c, len(names))})" for c in columns]
            terms.append(Term(texts, fed.values @ source.weights))
            weights = np.where(source.present, source.weights, np.nan).tolist()
            for name, values in zip(names, weights, strict=True):
                self._write_weights(row, name, values)
                row += 1
        bias = np.broadcast_to(layer.bias, len(columns)).astype(np.float64)
        self._write_weights(row, "Bias", bias.tolist())
        _shade(sheet, first, 1, row, len(columns))
        self._weights_row = row + 2
        return [*terms, Term([sheet.cell(row, column) for column in columns], bias)]

    def _write_weights(self, row: int, name: str, values: Sequence[float]) -> None:
        self._weights.write(row, 0, name)
        for column, value in enumerate(values, 1):
            self._weights.write(row, column, value, "figure")

    def _section(self, title: str, note: str, heads: Sequence[str], names: Sequence[str]) -> Block:
        sheet, row = self._network, self._row
        sheet.write(row, 0, title, "section")
        sheet.write(row, 1, note, "quiet")
        sheet.heads(row + 1, heads)
        for place, name in enumerate(names, row + 2):
            sheet.write(place, 0, name)
        self._row += len(names) + 3
        return Block(sheet, row + 2)


def _shade(sheet: Sheet, *corners: int) -> None:
    stops = {"min": (-1, NEGATIVE), "mid": (0, "#FFFFFF"), "max": (1, POSITIVE)}
    scale: dict[str, object] = {"type": "3_color_scale"}
    for stop, (value, colour) in stops.items():
        scale |= {f"{stop}_type": "num", f"{stop}_value": value, f"{stop}_color": colour}
    sheet.raw.conditional_format(*corners, scale)
