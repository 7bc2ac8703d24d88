"""Runs a student's kernel.py on the simulator, as guest/sim/driver_main.cc runs a library."""
import os
import sys
import types

import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget

from . import clock, compiler, entries, link, places, simulator, wire
from .link import FromChild, ToChild


@triton.jit
def _trial(pointer):  # type: ignore[no-untyped-def]
    tl.store(pointer + tl.arange(0, 32), 0.0)


def _warm_up() -> None:
    """A first compile also imports and sets up much of the compiler."""
    triton.compile(triton.compiler.ASTSource(_trial, {"pointer": "*fp32"}), target=GPUTarget("cuda", 80, 32))


def main(arguments: list[str]) -> None:
    entries.prepare_triton()
    compiler.stop_at_ptx()
    if arguments == ["early"]:
        _warm_up()
    simulator.adapt_triton()
    start = wire.Reader(link.receive()[1])
    processor_seconds, waiting_seconds, tells_ir = start.number() / 1000, start.number() / 1000, start.number("B")
    path = os.path.abspath("kernel.py")
    places.adopt(path, "kernel.py")
    with open(path, "wb") as file:
        file.write(start.data())
    device = simulator.Simulator(bool(tells_ir))
    entries.run_on(device)
    os.dup2(link.OUTPUT, sys.stdout.fileno())
    os.dup2(link.OUTPUT, sys.stderr.fileno())
    link.send(FromChild.LOADED, wire.text(""))

    module: types.ModuleType | None = None
    while (order := link.receive())[0] == ToChild.INVOKE:
        clock.start(processor_seconds, waiting_seconds)
        try:
            module = module or entries.load(path, "kernel")
            answer = FromChild.RESULT, entries.call(device, module, order[1])
        except BaseException as error:  # noqa: BLE001
            simulator.report(error)
            answer = FromChild.FAILED, b""
        clock.stop()
        link.call("end of entry")
        link.send(*answer)
    link.quit_now()
