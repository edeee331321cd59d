"""A network as a `torch.nn.Module`. Pictures are (rows, channels, height, width)."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from ....basics import Array, Extent
from ....layers.dense import Dense
from ....layers.pictures import Convolution, Erasing, GlobalPooling, MaxPooling, Upsampling
from ....layers.sequences import Embedding, Gru, Lstm, Recurrent, SimpleRecurrent
from ....layers.shaping import Plain
from ....network.graph import Network
from ....ops import activations as kinds
from ....ops.parameters import Weights
from ...padding import margins_after
from .model import ModelWriter, gate_arrays

GATES = {Gru: ("reset", "update", "candidate"), Lstm: ("input", "forget", "candidate", "output")}
RECURRENT = '''class Recurrent(nn.RNN):
    """As `nn.RNN`, which knows only tanh and ReLU, with any activation."""

    def __init__(self, inputs, units, activation):
        super().__init__(inputs, units, batch_first=True)
        self.activation = activation

    def forward(self, x):
        states = [x.new_zeros(len(x), self.hidden_size)]
        for sums in F.linear(x, self.weight_ih_l0, self.bias_ih_l0).unbind(1):
            sums = sums + F.linear(states[-1], self.weight_hh_l0, self.bias_hh_l0)
            states.append(self.activation(sums))
        return torch.stack(states[1:], 1), states[-1]'''
ERASING = '''class Erasing(nn.Module):
    """In training, blanks a random patch of each picture. `share` is of each side."""

    def __init__(self, share):
        super().__init__()
        self.share = share

    def outside(self, x, side):
        patch = round(side * self.share)
        starts = torch.randint(side - patch + 1, (len(x), 1), device=x.device)
        offsets = torch.arange(side, device=x.device) - starts
        return (offsets < 0) | (offsets >= patch)

    def forward(self, x):
        if not self.training:
            return x
        lines, columns = (self.outside(x, side) for side in x.shape[2:])
        return x * (lines[:, None, :, None] | columns[:, None, None, :])'''


class TorchModel(ModelWriter):
    library, channel_axis = "torch", 1
    # torch.maximum takes no plain number.
    spelled: ClassVar = {"maximum": "torch.clamp({}, min={})", "minimum": "torch.clamp({}, max={})"}

    def __init__(self, network: Network, weights: Weights, gives_sums: bool = False) -> None:
        self._modules: list[str] = []
        self._frozen_norms: list[str] = []
        super().__init__(network, weights, gives_sums)

    def source(self, purpose: str) -> str:
        methods = {"__init__(self)": ["super().__init__()", *self._modules]}
        methods["forward(self, inputs)"] = [*self.lines, f"return {self.result}"]
        if self._frozen_norms:
            methods["train(self, mode=True)"] = [
                "super().train(mode)",
                *(f"self.{name}.eval()  # Frozen." for name in self._frozen_norms),
                "return self",
            ]
        return f'class Network(nn.Module):\n    """{purpose}"""\n' + "".join(
            f"\n    def {head}:\n" + "".join(f"        {line}\n" for line in lines)
            for head, lines in methods.items()
        )

    def comment(self, text: str) -> None:
        self._modules.append(f"# {text}")

    def _module(self, name: str, making: str, x: str) -> str:
        self._modules.append(f"self.{name} = {making}")
        return f"self.{name}({x})"

    def native(self, kind: kinds.Function, axis: int) -> str | None:
        if isinstance(kind, kinds.LeakyRelu):
            return f"F.leaky_relu({{}}, {kind.leak})"
        if isinstance(kind, kinds.Sigmoid):
            return f"torch.sigmoid({self.formula(kind.steepened, '{}')[1]})"
        return {
            kinds.Tanh(): "torch.tanh({})",
            kinds.Relu(): "torch.relu({})",
            kinds.Elu(): "F.elu({})",
            kinds.Gelu(): 'F.gelu({}, approximate="tanh")',
            kinds.Softplus(): "F.softplus({})",
            kinds.Sine(): "torch.sin({})",
            kinds.Softmax(): f"torch.softmax({{}}, {axis})",
        }.get(kind)

    def activated(self, x: str, activation: str) -> str:
        return activation.format(x)

    def dense(
        self, name: str, x: str, extent: Extent, matrix: Array, bias: Array | None, activation: str
    ) -> str:
        making, weight = "nn.Linear({}, {}".format(*matrix.shape), matrix.T
        if len(extent) == 2:
            making, weight = "nn.Conv2d({}, {}, 1".format(*matrix.shape), weight[..., None, None]
        self.keep(name, {"weight": weight, "bias": bias})
        making += ", bias=False)" if bias is None else ")"
        return activation.format(self._module(name, making, x))

    def convolved(
        self, name: str, x: str, layer: Convolution, bias: Array | None, activation: str
    ) -> str:
        self.keep(name, {"weight": np.moveaxis(self.weights[layer.kernel], 3, 0), "bias": bias})
        making = f"nn.Conv2d({len(layer.takes)}, {layer.size}, {layer.side}"
        making += f", stride={layer.stride}" * (layer.stride > 1)
        top, left = layer.margins
        bottom, right = margins_after(
            layer.seen, layer.extent, layer.margins, layer.side, layer.stride
        )
        if bottom > top or right > left:
            x = f"F.pad({x}, {left, right, top, bottom})"
        elif top or left:
            making += f", padding={top if top == left else (top, left)}"
        making += ", bias=False)" if bias is None else ")"
        return activation.format(self._module(name, making, x))

    def normalised(
        self, name: str, x: str, layer: Dense | Convolution, vectors: Sequence[Array]
    ) -> str:
        keys = "bias", "weight", "running_mean", "running_var"
        self.keep(name, dict(zip(keys, vectors, strict=True)))
        self.arrays[f"{name}.num_batches_tracked"] = np.zeros((), vectors[0].dtype)
        self._frozen_norms += [name] * layer.frozen
        making = f"nn.BatchNorm{len(layer.extent) or 1}d({len(vectors[0])})"
        turn = ".mT" * (len(layer.extent) == 1)
        return self._module(name, making, x + turn) + turn

    def dropped(self, name: str, x: str, share: float) -> str:
        return self._module(name, f"nn.Dropout({share})", x)

    def joined(self, xs: Sequence[str], extent: Extent) -> str:
        return f"torch.cat([{', '.join(xs)}], {self.axis(extent)})"

    def reshaped(self, x: str, extent: Extent, shape: tuple[int, ...]) -> str:
        x += ".mT" * (len(extent) == 1)
        if len(shape) == 1:
            return f"{x}.flatten(1)"
        return f"{x}.reshape{(-1, *shape)}" + ".mT" * (len(shape) == 2)

    def passed(self, name: str, x: str, layer: Plain, extent: Extent) -> str:
        match layer:
            case MaxPooling():
                kind = "MaxPool2d" if layer.largest else "AvgPool2d"
                return self._module(name, f"nn.{kind}({layer.side}, stride={layer.stride})", x)
            case GlobalPooling():
                places = (2, 3) if len(extent) == 2 else 1
                return f"{x}.{'mean' if layer.keeps == 'mean' else 'amax'}({places})"
            case Upsampling():
                return self._module(name, f"nn.Upsample(scale_factor={layer.factor})", x)
            case Erasing():
                self.helpers["Erasing"] = ERASING
                return self._module(name, f"Erasing({layer.share})", x)
            case Embedding():
                self.comment("An embedding: each symbol arrives as a 1 among zeros.")
                return self.dense(name, x, extent, self.weights[layer.table], None, "{}")
            case Recurrent():
                states = self._module(name, self._cell(name, layer), x) + "[0]"
                return states if layer.extent else f"{states}[:, -1]"
        raise NotImplementedError(layer.title)

    def _cell(self, name: str, layer: Recurrent) -> str:
        # The second biases stay 0, but for those that a GRU's reset gate acts on.
        state, taken, bias, second = gate_arrays(layer, self.weights, GATES.get(type(layer)))
        self.keep(name, {"weight_ih_l0": taken.T, "weight_hh_l0": state.T})
        self.keep(name, {"bias_ih_l0": bias, "bias_hh_l0": second})
        sizes = f"{len(layer.takes)}, {layer.size}"
        if not isinstance(layer, SimpleRecurrent):
            return f"nn.{layer.title}({sizes}, batch_first=True)"
        if isinstance(layer.activation, kinds.Tanh | kinds.Relu):
            return f'nn.RNN({sizes}, nonlinearity="{layer.activation.key()}", batch_first=True)'
        self.helpers["Recurrent"] = RECURRENT
        return f"Recurrent({sizes}, lambda x: {self.activation(layer.activation, ()).format('x')})"
