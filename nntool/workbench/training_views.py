"""What the Train tab shows: a forecast before the run, gauges during it, and plots after it."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from nntool.engine.classification import evaluate, is_classifier
from nntool.engine.data import Data, columns
from nntool.engine.initialisation import configure
from nntool.engine.monitor import Progress
from nntool.engine.network import Network
from nntool.engine.randomness import uniform
from nntool.engine.samples import prepare
from nntool.engine.training.advice import target_warning
from nntool.engine.training.record import Record
from nntool.engine.training.train import planned_split, splits_samples
from nntool.figures import diagnostics
from nntool.figures.class_charts import confusion_axes
from nntool.figures.curves import record_axes
from nntool.figures.fits import fit_axes
from nntool.figures.model import Figure, single
from nntool.library.classifiers import with_own_classes
from nntool.library.network_plots import record_of, samples_of
from nntool.library.network_value import NetworkValue
from nntool.library.training_plots import histogram_figure, own_parts

SPLIT_SEED = 0
"""The window always divides alike, so runs compare and no later run meets a test sample."""


def forecast(net: Network, P: Data, T: Data) -> tuple[str, bool]:
    """What a run on these data would start from, and whether something is amiss."""
    sized = net if net.is_configured else configure(net, P, T, 0)
    samples = prepare(sized, P, T)
    parts = [warning := target_warning(sized, samples) or ""]
    if splits_samples(net):
        split, remark = planned_split(sized, samples, uniform(SPLIT_SEED))
        parts += [str(split), remark.split(". ")[0]]
    seed = "" if net.seed is None else f"The weights started from seed {net.seed}"
    return " ".join(f"{part.rstrip('.')}." for part in (*parts, seed) if part), bool(warning)


GAUGES = {
    "epoch": "Epoch",
    "time": "Time",
    "perf": "Performance",
    **{key: label for key, label in diagnostics.STATES.items() if key != "gamk"},
}


def _texts(latest: Mapping[str, float]) -> dict[str, str]:
    forms = {"epoch": "{:.0f}", "time": "{:.2f} s"}
    return {key: forms.get(key, "{:.3g}").format(latest[key]) for key in GAUGES if key in latest}


def live_readings(progress: Progress) -> dict[str, str]:
    lasts = {key: parts[-1] for key, parts in dict(progress.others).items() if parts}
    return _texts({"epoch": progress.done, **{k: v[-1] for k, v in lasts.items() if len(v)}})


def final_readings(record: Record) -> dict[str, str]:
    curves = {"epoch": record.epoch, "time": record.time, "perf": record.perf}
    curves |= {"gradient": record.gradient, **record.states}
    return _texts({key: values[-1] for key, values in curves.items() if values is not None})


class View(NamedTuple):
    figure: Callable[[NetworkValue], Figure]
    suits: Callable[[NetworkValue], bool] = lambda value: True


def _confusion(value: NetworkValue) -> Figure:
    assert value.lesson
    found = evaluate(with_own_classes(value), columns(value.lesson.P), value.lesson.T)
    return single(confusion_axes(found))


def _has_classes(value: NetworkValue) -> bool:
    """Also where the targets only say yes or no."""
    if is_classifier(value.net) or not value.lesson:
        return is_classifier(value.net)
    targets = columns(value.lesson.T)
    return bool(((targets == targets.min()) | (targets == targets.max())).all())


VIEWS = {
    "Performance": View(lambda value: single(record_axes(record_of(value)))),
    "Training State": View(lambda value: diagnostics.state_figure(record_of(value))),
    "Error Histogram": View(lambda value: histogram_figure(own_parts(value))),
    "Regression": View(lambda value: diagnostics.regression_figure(own_parts(value), True)),
    "Fit": View(lambda v: single(fit_axes(v.net, samples_of(v, None, None, None), "Fit"))),
    "Confusion": View(_confusion, _has_classes),
}
