#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "support/files.h"

namespace warpschool::authoring {

// Runs git in one folder.
class Git {
 public:
  using Words = std::vector<std::string>;

  explicit Git(fs::path folder, std::map<std::string, std::string> settings = {})
      : folder_(std::move(folder)), settings_(std::move(settings)) {}

  // What it prints. Throws a ToolError with git's own words if it fails.
  std::string output(const Words& arguments, const std::string& input = "") const;
  // The same without its line end.
  std::string line(const Words& arguments) const;
  // For questions to which failing is an answer.
  std::optional<std::string> ask(const Words& arguments) const;

  // The id of a commit, tree or blob, if there is one of that name.
  std::optional<std::string> find(const std::string& name) const;

 private:
  fs::path folder_;
  std::map<std::string, std::string> settings_;  // Environment variables.
};

// A tree, laid out in a scratch folder with an index of its own. Links are plain files there, so
// that no edit can reach outside it.
class Draft {
 public:
  Draft(const Git& repository, const std::string& tree);

  const fs::path& root() const { return root_; }

  // Stores the folder as it is now, with `kept` (from `ls-tree -r -z`) laid over it.
  std::string write_tree(const std::string& kept) const;

 private:
  std::string run(Git::Words arguments, const std::string& input = "") const;

  support::ScratchFolder scratch_;
  fs::path root_;
  Git git_;
};

}  // namespace warpschool::authoring
