"""What takes one click."""

from typing import NamedTuple

FIND = "Find me a good network"
FIND_HELP = "Tries layers and settings for a minute, and loads the best. That can be undone."


class Preset(NamedTuple):
    title: str
    help: str
    down: tuple[str, str]  # A setting's name, and its values as they would be typed.
    across: tuple[str, str] = ("", "")


PRESETS = (
    Preset(
        "Twenty seeds", "The same network from twenty starts. How many fail?", ("seed", "1..20")
    ),
    Preset(
        "Grow a layer",
        "One hidden layer, ever wider. Where does growing stop helping?",
        ("hidden", "none/1/2/3/4/5/6/8/12/16/24/32"),
    ),
    Preset(
        "Depth and width",
        "One to four hidden layers, of 2 to 32 units.",
        ("depth", "1/2/3/4"),
        ("width", "2/4/8/16/32"),
    ),
    Preset(
        "Activations",
        "Five activations, each from six starts.",
        ("activation", "linear/sigmoid/tanh/relu/gelu"),
        ("seed", "1..6"),
    ),
    Preset(
        "Rates",
        "From far too low to far too high, each from eight starts.",
        ("learning-rate", "0.001/0.003/0.01/0.03/0.1/0.3/1/10"),
        ("seed", "1..8"),
    ),
    Preset(
        "Optimisers",
        "Each optimiser has a rate that suits it.",
        ("optimizer", "sgd/momentum/rmsprop/adam"),
        ("learning-rate", "0.001/0.003/0.01/0.03/0.1/0.3"),
    ),
    Preset(
        "Penalties",
        "L1 against L2, from none to too much.",
        ("l1", "0/0.001/0.01/0.03"),
        ("l2", "0/0.001/0.01/0.03/0.1"),
    ),
    Preset(
        "Batch norm",
        "How many epochs does it take to pass, without batch norm and with it?",
        ("batch-norm", "no/yes"),
        ("seed", "1..7"),
    ),
    Preset(
        "Dropout",
        "From no dropout to half of the units, each from five starts.",
        ("dropout", "0/0.1/0.25/0.5"),
        ("seed", "1..5"),
    ),
)
