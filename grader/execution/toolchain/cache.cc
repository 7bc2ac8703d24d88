#include "execution/toolchain/cache.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "results/json.h"
#include "support/digest.h"
#include "support/errors.h"
#include "support/text.h"

namespace warpschool::toolchain {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelResources, symbol, registers, shared_bytes, stack_bytes,
                                   spill_store_bytes, spill_load_bytes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Compiled, ptx, kernels, findings, own_files, missing_symbols,
                                   missing_libraries)

namespace {

using Json = nlohmann::json;
using FileClock = fs::file_time_type::clock;

// Part of every key. Raise it when a result's form or meaning changes.
constexpr std::string_view kFormat = "2";
constexpr const char* kRecord = "result.cbor";  // Unlike JSON, it holds paths that are not UTF-8.
constexpr uint64_t kMostBytes = uint64_t{512} << 20;
constexpr std::chrono::minutes kInUse{15};
constexpr std::chrono::minutes kTrimEvery{1};

void mark_as_used(const fs::path& path) { ::utimensat(AT_FDCWD, path.c_str(), nullptr, 0); }

// Nothing for an entry that is absent, or that a power cut has damaged.
std::optional<Compiled> load(const fs::path& entry) {
  try {
    const std::optional<std::string> bytes = support::read_file_if_present(entry / kRecord);
    if (!bytes) return std::nullopt;
    const Json record = Json::from_cbor(*bytes);
    auto compiled = record.get<Compiled>();
    if (record.contains("file")) {
      compiled.file = entry / record["file"].get<std::string>();
      if (fs::file_size(compiled.file) != record.at("size").get<uint64_t>()) return std::nullopt;
    }
    return compiled;
  } catch (const std::exception&) {
    return std::nullopt;
  }
}

uint64_t size_of(const fs::path& path) {
  uint64_t bytes = 4096;
  std::error_code error;
  for (const fs::directory_entry& file : fs::directory_iterator(path, error)) {
    const uint64_t size = file.file_size(error);
    if (!error) bytes += size;
  }
  return bytes;
}

}  // namespace

Claim::~Claim() {
  ::unlink(file_.c_str());
  ::flock(lock_.get(), LOCK_UN);  // A forked child may still have the file open.
}

std::unique_ptr<Claim> Cache::claim(const std::string& key) const {
  std::error_code unwritable;  // Storing the result will say so.
  fs::create_directories(folder_, unwritable);
  const fs::path file = folder_ / (support::digest_of({kFormat, key}) + ".claim");
  support::Descriptor lock(::open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  // Where the file system has no locks, everyone compiles.
  if (::flock(lock.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return nullptr;
  return std::make_unique<Claim>(file, std::move(lock));
}

fs::path Cache::inputs_list(const std::string& key) const {
  return folder_ / (support::digest_of({kFormat, key}) + ".inputs");
}

fs::path Cache::entry(const std::string& key, const std::vector<std::string>& inputs) const {
  std::string name = support::digest_of({kFormat, key});
  for (const std::string& input : inputs) {
    name = support::digest_of({name, input, support::read_file_if_present(input).value_or("")});
  }
  return folder_ / name;
}

std::optional<Compiled> Cache::find(const std::string& key) const {
  const std::string inputs = support::read_file_if_present(inputs_list(key)).value_or("");
  const fs::path found = entry(key, support::split_lines(inputs));
  std::optional<Compiled> compiled = load(found);
  if (!compiled) return std::nullopt;
  mark_as_used(found);
  mark_as_used(inputs_list(key));
  compiled->from_cache = true;
  return compiled;
}

Compiled Cache::store(const std::string& key, const Compiled& compiled,
                      const std::vector<fs::path>& inputs) const {
  const support::ScratchFolder draft(folder_);
  Json record = compiled;
  if (compiled.succeeded()) {
    const fs::path copy = draft.path() / compiled.file.filename();
    support::write_file(copy, support::read_file(compiled.file));
    fs::permissions(copy, static_cast<fs::perms>(0755));
    record["file"] = copy.filename().string();
    record["size"] = fs::file_size(copy);
  }
  std::string bytes;
  Json::to_cbor(record, bytes);
  support::write_file(draft.path() / kRecord, bytes);

  const std::vector<std::string> names(inputs.begin(), inputs.end());
  const fs::path place = entry(key, names);
  std::error_code taken;
  if (fs::exists(place) && !load(place)) fs::remove_all(place, taken);
  fs::rename(draft.path(), place, taken);  // If another grader was first, its result serves.
  if (!names.empty()) support::write_file_atomically(inputs_list(key), support::join(names, "\n"));
  trim_now_and_then();

  std::optional<Compiled> stored = load(place);
  if (!stored) throw support::ToolError("cannot write " + place.string() + ": " + taken.message());
  return std::move(*stored);
}

void Cache::trim_now_and_then() const {
  const fs::path stamp = folder_ / "trimmed";
  std::error_code never;
  if (fs::last_write_time(stamp, never) > FileClock::now() - kTrimEvery) return;
  support::write_file(stamp, "The cache was last trimmed when this file was written.\n");
  trim(kMostBytes, kInUse);
}

void Cache::trim(uint64_t most_bytes, std::chrono::seconds in_use) const {
  std::error_code gone;  // Another grader may be trimming too.
  std::vector<std::pair<fs::file_time_type, fs::path>> entries;
  for (const fs::directory_entry& item : fs::directory_iterator(folder_, gone)) {
    entries.emplace_back(item.last_write_time(gone), item.path());
  }
  std::ranges::sort(entries, std::greater{});
  uint64_t bytes = 0;
  for (const auto& [used, path] : entries) {
    bytes += size_of(path);
    if (bytes > most_bytes && used < FileClock::now() - in_use) fs::remove_all(path, gone);
  }
}

}  // namespace warpschool::toolchain
