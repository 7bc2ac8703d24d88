"""python THIS_FOLDER MODE [ARGUMENT...]: the guest that runs Triton code for the grader."""
import importlib
import sys

MODES = ("probe", "exercise", "exercise_on_gpu", "script")

if len(sys.argv) < 2 or sys.argv[1] not in MODES:
    sys.exit("this is a part of the grader, which starts it")
importlib.import_module(f"warpschool.{sys.argv[1]}").main(sys.argv[2:])
