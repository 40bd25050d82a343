"""Speed, as ratios to a baseline in the same run: python -m blender_tests.benchmarks [NAME...]"""

import sys
from pathlib import Path

import bpy  # noqa: F401 (Blender's other modules exist only once bpy is imported)

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "addon"))
