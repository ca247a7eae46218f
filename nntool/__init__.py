"""NNTool Lab's Python API. Samples go in columns, and nothing here imports Qt."""

from nntool.engine.data import TimeSeries, con2seq, minmax, seq2con
from nntool.engine.errors import NNToolError, NNToolWarning
from nntool.engine.initialisation import configure, init, revert
from nntool.engine.linear import linearlayer, maxlinlr, newlin, newlind
from nntool.engine.network import Network
from nntool.engine.performance import mae, mse, perform, sse
from nntool.engine.samples import preparets
from nntool.engine.simulation import sim, simulate
from nntool.engine.surface import errsurf
from nntool.engine.training.adaptation import adapt
from nntool.engine.training.loop import train
from nntool.engine.training.playback import learning_path
from nntool.engine.training.rate_study import compare_rates
from nntool.engine.training.record import Record

__version__ = "0.1.0"

__all__ = [
    "NNToolError",
    "NNToolWarning",
    "Network",
    "Record",
    "TimeSeries",
    "adapt",
    "compare_rates",
    "con2seq",
    "configure",
    "errsurf",
    "init",
    "learning_path",
    "linearlayer",
    "mae",
    "maxlinlr",
    "minmax",
    "mse",
    "newlin",
    "newlind",
    "perform",
    "preparets",
    "revert",
    "seq2con",
    "sim",
    "simulate",
    "sse",
    "train",
]
