#pragma once

#include <vector>

#include "grading/comparison.h"
#include "results/scorecard.h"

// Buffers that a lesson has called images.
namespace warpschool::grading {

// With its pitch filled in. Throws a ToolError if the buffer cannot hold it.
lesson::ImageShape checked_shape(const lesson::BufferRequest& buffer, lesson::ImageShape shape);

results::Picture picture_of_input(const lesson::BufferRequest& buffer,
                                  const lesson::ImageShape& shape);

// What the code made and, if any pixel of it is wrong, what it should be and which pixels differ.
std::vector<results::Picture> pictures_of_result(const Comparison& comparison,
                                                 const lesson::ImageShape& shape);

}  // namespace warpschool::grading
