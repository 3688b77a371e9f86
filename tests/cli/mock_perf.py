#!/usr/bin/env python3
"""Stands in for perf on a made-up machine. Each event counts 1000 in one sample, but AMD's back-end stalls 100.

REFUSED and UNSUPPORTED are expressions for the command lines that it refuses and for the events that it cannot open.
SLOW_START keeps it busy for that many seconds. Like perf, it prints no sample if its program has ended by then.
"""
import os
import re
import subprocess
import sys
import time

words = sys.argv[1:]
if words == ["--version"]:
    print("perf version 6.12")
    sys.exit()
if re.search(os.environ.get("REFUSED", "^$"), " ".join(words)):
    sys.exit("Error:\nNot on this machine.")
rows = ""
for event in re.findall(r"[^,/{}]+(?:/[^/]*/)?", words[words.index("-e") + 1]):
    value = "<not supported>" if re.search(os.environ.get("UNSUPPORTED", "^$"), event) else 1000
    value = 100 if event == "de_no_dispatch_per_slot.backend_stalls" else value
    rows += "0.100000000;" * ("-I" in words) + f"{value};;{event}{os.environ.get('MODIFIER', '')};100000000;100.00;;\n"
program = subprocess.Popen(words[words.index("--"):][1:], close_fds=False)
ready = time.monotonic() + float(os.environ.get("SLOW_START", 0))
while time.monotonic() < ready:
    pass
if "SLOW_START" in os.environ and "-I" in words and program.poll() is not None:
    rows = ""
program.wait()
with open(words[words.index("-o") + 1] if "-o" in words else 2, "w") as log:
    log.write(rows)
