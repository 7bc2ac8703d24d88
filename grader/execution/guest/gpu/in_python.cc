// The same server as gpu-driver's, for guest/python/warpschool/exercise_on_gpu.py to load.
#include "execution/guest/gpu/server.h"

extern "C" [[gnu::visibility("default")]] void warpschool_serve_gpu(
    const char* driver_library, warpschool::guest::RunPython run_python) {
  warpschool::guest::GpuServer(driver_library, run_python).serve();
}
