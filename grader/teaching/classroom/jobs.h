#pragma once

#include <functional>
#include <vector>

#include "course/course.h"
#include "teaching/classroom/class_folder.h"

namespace warpschool::classroom {

struct Job {
  std::string lesson;
  Work work;
};

// Each distinct piece of work once, in an order that depends on the record alone.
std::vector<Job> jobs_of(const ClassRecord& record);

// One of `count` shares of those.
std::vector<Job> share_of(const ClassRecord& record, size_t index, size_t count);

// Drops the jobs that have a mark. One that could not be graded is tried again.
void drop_finished(std::vector<Job>& jobs, const ClassFolder& folder);

// Grades each job in a process of its own, `parallel` at a time, and saves each result as it comes.
void run_jobs(const course::Course& course, const ClassFolder& folder, const ClassRecord& record,
              const std::vector<Job>& jobs, size_t parallel,
              const std::function<void(size_t done)>& progress);

}  // namespace warpschool::classroom
