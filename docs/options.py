"""options.py BWLENS: rewrites the options in commands.md and bwlens.1 from what each command's --help prints."""
import re
import subprocess
import sys
from pathlib import Path

MAN_PAGE = Path(__file__).with_name("bwlens.1")
MANUAL = Path(__file__).with_name("commands.md")
BEGIN, END = "<!-- Written by options.py from here. -->\n", "<!-- Written by options.py to here. -->\n"
FLAG = re.compile(r"^  (-\S+(?: \S+){0,2})\s{2,}(\S.*)$", re.M)

# For each heading of the help: an option's usage and meaning, and the commands that take it, unless nearly all do.
Groups = dict[str, list[tuple[str, str, str]]]


def help_of(binary: str, *command: str) -> str:
    return subprocess.check_output([binary, *command, "--help"], text=True)


def read_groups(binary: str) -> Groups:
    listing = help_of(binary).split("Commands:")[1].split("\n\n")[0]
    commands: list[str] = re.findall(r"^  ([a-z]+) ", listing, re.M)
    takers: dict[str, dict[tuple[str, str], list[str]]] = {}
    # The help of plot has the most groups, and so gives their order.
    for command in sorted(commands, key=lambda name: name != "plot"):
        for block in help_of(binary, command).split("\n\n"):
            for flag in FLAG.findall(block):
                takers.setdefault(block.split(":\n")[0], {}).setdefault(flag, []).append(command)

    def name(some: list[str]) -> str:
        return ", ".join(sorted(some, key=commands.index)) if len(some) < len(commands) - 2 else ""

    return {heading: [(*flag, name(some)) for flag, some in flags.items()] for heading, flags in takers.items()}


def as_roff(text: str) -> str:
    return text.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq")


def man_page(groups: Groups) -> str:
    lines = []
    for heading, flags in groups.items():
        lines.append(f".SS {as_roff(heading)}\n")
        for usage, meaning, takers in flags:
            lines.append(f'.TP\n.B "{as_roff(usage)}"\n\\&{as_roff(meaning)}.\n')
            if takers:
                lines.append(f"For {takers}.\n")
    before, rest = MAN_PAGE.read_text().split(".SH OPTIONS\n")
    return f"{before}.SH OPTIONS\n{''.join(lines)}{rest[rest.index('.SH '):]}"


def manual(groups: Groups) -> str:
    lines = []
    for heading, flags in groups.items():
        lines.append(f"\n| {heading} | Meaning | Only for |\n|---|---|---|\n")
        for usage, meaning, takers in flags:
            cells = (f"`{usage}`", meaning.replace("<", "\\<"), takers)
            lines.append("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |\n")
    text = MANUAL.read_text()
    return f"{text[:text.index(BEGIN)]}{BEGIN}{''.join(lines)}\n{text[text.index(END):]}"


def pages(binary: str) -> dict[Path, str]:
    groups = read_groups(binary)
    return {MAN_PAGE: man_page(groups), MANUAL: manual(groups)}


if __name__ == "__main__":
    for path, content in pages(sys.argv[1]).items():
        path.write_text(content)
