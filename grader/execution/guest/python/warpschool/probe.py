"""Describes this Python to the grader, as lines of NAME=VALUE. It fails if there is no Triton."""
import importlib.util
import os
import sys
import sysconfig


def main(_: list[str]) -> None:
    # A conda environment has its ptxas here, and need not have been activated.
    os.environ["PATH"] = os.path.dirname(sys.executable) + os.pathsep + os.environ.get("PATH", "")
    import triton
    from triton._C import libtriton

    ptxas = triton.knobs.nvidia.ptxas
    torch = importlib.util.find_spec("torch")
    facts = {
        "interpreter": os.path.realpath(sys.executable),
        "triton_version": triton.__version__,
        "compiler": libtriton.__file__,
        "packages": os.path.dirname(os.path.dirname(triton.__file__)),
        "standard_library": sysconfig.get_path("stdlib"),
        "shared_libraries": os.path.join(sys.base_prefix, "lib"),
        "ptxas": os.path.realpath(ptxas.path),
        "ptxas_version": ptxas.version,
        "torch": torch.origin if torch and torch.origin else "",
    }
    for name, value in facts.items():
        print(f"{name}={value}")
