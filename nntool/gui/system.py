"""The system libraries that Qt needs on Linux. Standard library only, for the launcher's sake."""

import ctypes
import os
import shlex
import shutil
import sys
from pathlib import Path

# Each library, with its package on Debian and Ubuntu, then on Arch.
_DRAWING = {
    "libEGL.so.1": ("libegl1", "libglvnd"),
    "libGL.so.1": ("libgl1", "libglvnd"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon"),
}
_WINDOWS = {
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
    "libX11-xcb.so.1": ("libx11-xcb1", "libx11"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb"),
    "libxcb-render.so.0": ("libxcb-render0", "libxcb"),
    "libxcb-render-util.so.0": ("libxcb-render-util0", "xcb-util-renderutil"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb"),
    "libxcb-shm.so.0": ("libxcb-shm0", "libxcb"),
    "libxcb-sync.so.1": ("libxcb-sync1", "libxcb"),
    "libxcb-util.so.1": ("libxcb-util1", "xcb-util"),
    "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb"),
    "libxcb-xkb.so.1": ("libxcb-xkb1", "libxcb"),
}


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def install_commands(*, windowed: bool, fonts: bool = False) -> list[list[str]]:
    """What root must run to add the missing libraries. Empty if there are none."""
    if sys.platform != "linux":
        return []
    needed = _DRAWING | (_WINDOWS if windowed else {})
    missing = {library: names for library, names in needed.items() if not _loads(library)}
    if fonts and not any(Path("/usr/share/fonts").rglob("*.[ot]tf")):
        missing["dejavu-sans-fonts"] = ("fonts-dejavu-core", "ttf-dejavu")
    if not missing:
        return []
    debian, arch = (sorted(set(names)) for names in zip(*missing.values(), strict=True))
    if shutil.which("pacman"):
        return [["pacman", "-S", "--needed", "--noconfirm", *arch]]
    for tool in "dnf", "zypper":
        if shutil.which(tool):
            return [
                [tool, "install", "-y", *(f"{n}()(64bit)" if ".so" in n else n for n in missing)]
            ]
    return [["apt-get", "update"], ["apt-get", "install", "-y", "--no-install-recommends", *debian]]


def advice(commands: list[list[str]]) -> str:
    line = " && ".join(shlex.join(["sudo", *command]) for command in commands)
    return f"Qt needs system libraries that are missing. Install them with:\n\n  {line}\n"


def problem(*, windowed: bool) -> str | None:
    """Why Qt could not start, and the way out. Qt itself would only abort."""
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    wayland = "WAYLAND_DISPLAY" in os.environ and platform != "xcb"
    on_x11 = windowed and sys.platform == "linux" and platform in ("", "xcb") and not wayland
    if on_x11 and not os.environ.get("DISPLAY"):
        return "There is no display to open a window on. Without one, use: nntool run SCRIPT.m"
    commands = install_commands(windowed=on_x11)
    return advice(commands) if commands else None
