#include "course/state_file.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "results/json.h"
#include "support/errors.h"

namespace warpschool::course {
namespace {

using Json = nlohmann::json;

support::FileLock lock_of(const fs::path& path) {
  return support::FileLock(path.string() + ".lock");
}

// An empty object if the file is absent.
Json read_or_throw(const fs::path& path, int schema, const StateReader& read) {
  const std::optional<std::string> text = support::read_file_if_present(path);
  if (!text) return Json::object();
  Json json = Json::parse(*text);
  if (const int found = json.at("schema"); found > schema) {
    throw support::ToolError(
        fmt::format("{} has schema {}, and this grader reads up to {}; update the grader",
                    path.string(), found, schema));
  }
  read(json);
  return json;
}

// Nothing if it is damaged.
std::optional<Json> try_read(const fs::path& path, int schema, const StateReader& read) {
  try {
    return read_or_throw(path, schema, read);
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

Json read_or_set_aside(const fs::path& path, int schema, const StateReader& read) {
  if (std::optional<Json> json = try_read(path, schema, read)) return *json;
  const fs::path aside = support::unused_path(path.string() + ".damaged");
  fs::rename(path, aside);
  fmt::print(stderr, "note: {} is damaged. It is kept as {}, and a new one is started.\n",
             path.string(), aside.filename().string());
  return Json::object();
}

}  // namespace

void read_state_file(const fs::path& path, int schema, const StateReader& read) {
  if (try_read(path, schema, read)) return;
  const support::FileLock lock = lock_of(path);
  read_or_set_aside(path, schema, read);
}

void read_irreplaceable_file(const fs::path& path, int schema, const StateReader& read) {
  try {
    read_or_throw(path, schema, read);
  } catch (const Json::exception& error) {
    const std::string cause = error.what();
    throw support::ToolError(
        fmt::format("{} is damaged: {}\nNothing was changed. Repair it, or restore a copy.",
                    path.string(), cause.substr(cause.find("] ") + 2)));
  }
}

void write_state_file(const fs::path& path, int schema, Json object) {
  object["schema"] = schema;
  support::write_file_atomically(path, results::dump(object, 2) + "\n");
}

void update_state_file(const fs::path& path, int schema, const StateReader& read,
                       const std::function<void(Json&)>& change) {
  const support::FileLock lock = lock_of(path);
  const Json before = read_or_set_aside(path, schema, read);
  Json after = before;
  change(after);
  if (after != before) write_state_file(path, schema, std::move(after));
}

}  // namespace warpschool::course
