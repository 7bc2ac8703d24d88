"""Runs the user's own script on the simulator, as `python FILE.py` would on a GPU."""
import importlib.util
import os
import runpy
import sys

from . import clock, compiler, link, places, simulator, wire
from .driver import Driver
from .tensor import DeviceTensors


def _set_up(device: simulator.Simulator) -> None:
    compiler.skip_hashing_triton()
    compiler.record_registers()
    simulator.adapt_triton()
    if importlib.util.find_spec("torch") is None:
        Driver(device, DeviceTensors()).activate()
        return
    from . import torch_cuda, torch_devices, torch_memory

    memory = torch_memory.MirroredTensors(device)
    driver = Driver(device, memory)
    torch_devices.pretend(memory)
    driver.interface = torch_cuda.pretend(driver)
    driver.activate()


def main(arguments: list[str]) -> None:
    os.set_inheritable(link.SOCKET, False)
    processor_seconds = wire.Reader(link.receive()[1]).number() / 1000
    path = os.path.abspath(arguments[0])
    places.adopt(path, arguments[0])
    _set_up(simulator.Simulator())
    link.send(link.FromChild.LOADED, wire.text(""))

    sys.argv[:] = arguments
    sys.path[0] = os.path.dirname(os.path.realpath(path))
    clock.start(processor_seconds)
    try:
        places.read_source(path)
        runpy.run_path(path, run_name="__main__")
    except (SystemExit, KeyboardInterrupt):
        raise
    except BrokenPipeError:
        os._exit(1)  # A reader that stops early, as `head` does, is no mistake of the script's.
    except BaseException as error:  # noqa: BLE001
        clock.stop()
        simulator.report(error)
        link.quit_now()
    finally:
        clock.stop()
