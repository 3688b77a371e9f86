"""man_options.py BWLENS: rewrites the OPTIONS of bwlens.1 from what each command's --help prints."""
import re
import subprocess
import sys
from pathlib import Path

PAGE = Path(__file__).with_name("bwlens.1")
FLAG = re.compile(r"^  (-\S+(?: \S+){0,2})\s{2,}(\S.*)$", re.M)


def help_of(binary: str, *command: str) -> str:
    return subprocess.check_output([binary, *command, "--help"], text=True)


def escape(text: str) -> str:
    return text.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq")


def options(binary: str) -> str:
    listing = help_of(binary).split("Commands:")[1].split("\n\n")[0]
    commands: list[str] = re.findall(r"^  ([a-z]+) ", listing, re.M)
    groups: dict[str, dict[tuple[str, str], list[str]]] = {}
    # The help of plot has the most groups, and so gives their order.
    for command in sorted(commands, key=lambda name: name != "plot"):
        for block in help_of(binary, command).split("\n\n"):
            for flag in FLAG.findall(block):
                groups.setdefault(block.split(":\n")[0], {}).setdefault(flag, []).append(command)
    lines = []
    for heading, flags in groups.items():
        lines.append(f".SS {escape(heading)}")
        for (usage, meaning), takers in flags.items():
            lines += [".TP", f'.B "{escape(usage)}"', f"\\&{escape(meaning)}."]
            if len(takers) < len(commands) - 2:
                lines.append(f"For {', '.join(sorted(takers, key=commands.index))}.")
    return "\n".join(lines) + "\n"


def page(binary: str) -> str:
    before, rest = PAGE.read_text().split(".SH OPTIONS\n")
    return f"{before}.SH OPTIONS\n{options(binary)}{rest[rest.index('.SH '):]}"


if __name__ == "__main__":
    PAGE.write_text(page(sys.argv[1]))
