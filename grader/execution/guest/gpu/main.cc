// gpu-driver LIBCUDA: the process of the grader that touches a GPU, unless the code is Python.
#include "execution/guest/gpu/server.h"

int main(int count, char** arguments) {
  warpschool::guest::GpuServer(count == 2 ? arguments[1] : "").serve();
}
