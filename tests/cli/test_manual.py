"""The manual's examples are run as written, and what it shows of their output must be what they print."""
import os
import re
import runpy
import subprocess
from pathlib import Path

from support import BWLENS, EXAMPLES, ROOT, Case
from test_usage import COMMANDS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page):
    """Each '$ ' line of a console block, with the lines shown under it."""
    for block in re.findall(r"```console\n(.*?)```", page.read_text(encoding="utf-8"), re.S):
        for example in re.split(r"^\$ ", block, flags=re.M)[1:]:
            command, *shown = example.splitlines()
            yield command, [line for line in shown if line.strip() not in ("", "...")]


class Manual(Case):
    def test_examples(self):
        for entry in EXAMPLES.iterdir():
            os.symlink(entry, self.folder / entry.name)
        environment = {**os.environ, "TZ": "UTC", "PATH": f"{Path(BWLENS).parent}:{os.environ['PATH']}"}
        found = [(page.name, *example) for page in PAGES for example in examples(page)]
        self.assertGreater(len(found), 20)
        for page, command, shown in found:
            with self.subTest(page=page, command=command):
                done = subprocess.run(
                    command,
                    shell=True,
                    cwd=self.folder,
                    env=environment,
                    encoding="utf-8",
                    stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT,
                )
                self.assertEqual(done.returncode, 0, done.stdout)
                self.assertEqual([line for line in shown if line not in done.stdout.splitlines()], [], done.stdout)

    def test_links_lead_somewhere(self):
        for page in PAGES:
            for name, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
                target = page.parent / name if name else page
                self.assertTrue(target.exists(), f"{page.name}: {name}")
                if anchor:
                    headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8").lower(), re.M)
                    anchors = [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings]
                    self.assertIn(anchor, anchors, f"{page.name}: {name}")

    def test_every_flag_and_warning_is_documented(self):
        manual, man_page = (ROOT / "docs" / "commands.md").read_text(), (
            ROOT / "docs" / "bwlens.1"
        ).read_text().replace("\\-", "-")
        flags = {
            flag
            for command in COMMANDS
            for flag in re.findall(r"^  (?:-., )?(--[a-z-]+)", self.call(command, "--help").stdout, re.M)
        }
        self.assertGreater(len(flags), 30)
        for page in (manual, man_page):
            self.assertEqual(flags - set(re.findall(r"--[a-z][a-z-]*", page)), set())
        table = re.findall(r'"([a-z-]+)", (true|false)', (ROOT / "ingest" / "base" / "warning_codes.h").read_text())
        listed = re.findall(r"^\| `([a-z-]+)` \| (✗?)", (ROOT / "docs" / "warnings.md").read_text(), re.M)
        self.assertEqual(dict(table), {code: "true" if mark else "false" for code, mark in listed})

    def test_the_tables_of_options_are_current(self):
        generator = runpy.run_path(str(ROOT / "docs" / "options.py"))
        for path, content in generator["pages"](BWLENS).items():
            self.assertEqual(content, path.read_text(), "run ./dev gallery")

    def test_bash_completion(self):
        script = (
            f"PATH={Path(BWLENS).parent}:$PATH; . {ROOT}/data/completion/bwlens.bash; COMP_WORDS=(bwlens {{}}); "
            'COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _bwlens; echo "${{COMPREPLY[*]}}"'
        )
        for words, offer in (
            ("sc", "scaling"),
            ("plot h", "histogram heatmap"),
            ("runs --fail", "--fail-if --fail-on-odd"),
            ("summary --by c", "channel core"),
        ):
            done = subprocess.run(
                ["bash", "-c", script.format(words)], capture_output=True, encoding="utf-8", check=True
            )
            self.assertEqual(done.stdout.strip(), offer)

    def test_zsh_completion(self):
        # compadd works only within the line editor, so a function that prints its words stands in for it.
        script = 'compadd() {{ print -l -- "$@" }}; words=(bwlens {}); CURRENT=$#words; . {}/data/completion/_bwlens'
        environment = {**os.environ, "PATH": f"{Path(BWLENS).parent}:{os.environ['PATH']}"}
        for words, offer in (("s", "scaling"), ("plot h", "heatmap"), ("compare --", "--fail-if")):
            offers = subprocess.check_output(["zsh", "-fc", script.format(words, ROOT)], env=environment, text=True)
            self.assertIn(offer, offers.split())
