"""All commands, in the order of their topics in `help`."""

from importlib import import_module

from nntool.library.registry import COMMANDS

for _module in (
    "networks",
    "multilayer",
    "learning",
    "preparing",
    "toolbox",
    "network_plots",
    "training_plots",
    "experiments",
    "classifiers",
    "class_plots",
    "datasets",
    "plotting",
    "charts",
    "filled_charts",
    "annotations",
    "plot_settings",
    "handle_commands",
    "arrays",
    "rearranging",
    "random_numbers",
    "maths",
    "reductions",
    "statistics",
    "sorting",
    "linear_algebra",
    "containers",
    "text",
    "strings",
    "calling",
    "environment",
    "file_commands",
    "table_commands",
    "text_files",
    "manager",
    "help",
):
    import_module(f"nntool.library.{_module}")

__all__ = ["COMMANDS"]
