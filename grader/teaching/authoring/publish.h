#pragma once

#include <optional>
#include <string>
#include <vector>

#include "teaching/authoring/leaks.h"

namespace warpschool::authoring {

struct PublishRequest {
  // Any of a lesson's names, or "all". With no lessons: those of the last publish, or at first all.
  std::vector<std::string> lessons;
  std::vector<std::string> reveal;
  std::vector<std::string> include;  // Shell patterns, from the course's root.
  bool withhold_solutions = false;
  bool withhold_keys = false;
  bool restart = false;  // Begin new histories, and forget the earlier choices.
  bool dry_run = false;
};

struct PublishedBranch {
  std::string name;
  std::string commit;
  bool changed = false;
};

struct Publication {
  std::vector<Leak> leaks;  // If there are any, nothing was written.
  std::vector<PublishedBranch> branches;
  Edition edition;
  std::vector<std::string> lessons;  // Those released.
  // Files and folders, for a person to read.
  std::vector<std::string> added;      // Since the last publish.
  std::vector<std::string> left_out;   // Committed, but no part of a course.
  std::vector<std::string> withdrawn;  // Left out now, but in the branch's history.
  bool has_uncommitted_changes = false;
};

// Writes the branches `student` and `solutions` from the course's folder in the current commit. The
// work tree, the index and HEAD stay as they are.
Publication publish(const fs::path& root, const PublishRequest& request);

}  // namespace warpschool::authoring
