"""Run in a test's kernel, where labs then show no still. It is slow to draw, and the lint checks draw each lab's."""

import sys

sys.modules["coursekit.labs.still"] = None
