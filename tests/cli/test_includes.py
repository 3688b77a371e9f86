"""Includes point one way, as docs/developing.md lays the folders out."""
import graphlib
import re
import unittest

from support import ROOT

# From the ground up. A file belongs to the longest of these that its path begins with.
FLOORS = (
    "ingest/base/ ingest/model/ ingest/metrics/ ingest/read/ ingest/formats/ ingest/load/ "
    "stats/math/ stats/run/ stats/verdict/ stats/time/ stats/experiment/ "
    "plot/canvas/ plot/layout/ plot/mapping/ plot/charts/ "
    "collect/ cli/present/ cli/commands/ cli/"
).split()


def floor_of(path):
    return FLOORS.index(max((floor for floor in FLOORS if path.startswith(floor)), key=len))


def includes():
    for top in {floor.split("/")[0] for floor in FLOORS}:
        for path in (ROOT / top).rglob("*.[ch]"):
            for header in re.findall(r'^#include "(.*)"', path.read_text(), re.M):
                yield str(path.relative_to(ROOT)), header


class Includes(unittest.TestCase):
    def test_none_points_upwards(self):
        pairs = list(includes())
        self.assertGreater(len(pairs), 300)
        self.assertEqual([pair for pair in pairs if floor_of(pair[1]) > floor_of(pair[0])], [])

    def test_no_module_depends_on_itself_through_others(self):
        uses = {}
        for path, header in includes():
            uses.setdefault(path[:-2], set()).update({header[:-2]} - {path[:-2]})
        order = list(graphlib.TopologicalSorter(uses).static_order())
        self.assertLess(order.index("ingest/base/base"), order.index("cli/main"))
