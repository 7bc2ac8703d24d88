#include "softmax_cases.h"

using namespace warpschool::lesson;

void run_case(Case& c) { check_softmax(c); }
