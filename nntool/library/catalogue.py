"""All commands, in the order of their topics in `help`."""

from importlib import import_module

from nntool.library.registry import COMMANDS

for _module in (
    "networks",
    "learning",
    "network_plots",
    "experiments",
    "classifiers",
    "class_plots",
    "datasets",
    "plotting",
    "plot_settings",
    "arrays",
    "random_numbers",
    "maths",
    "reductions",
    "linear_algebra",
    "containers",
    "text",
    "environment",
    "file_commands",
    "table_commands",
    "manager",
    "help",
):
    import_module(f"nntool.library.{_module}")

__all__ = ["COMMANDS"]
