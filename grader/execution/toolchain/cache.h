#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "execution/toolchain/compiled.h"

namespace warpschool::toolchain {

// Tells other graders that we are compiling something, so that they wait for our result. It only
// saves work, and the kernel withdraws it if we are killed.
class Claim {
 public:
  Claim(fs::path file, support::Descriptor lock) : file_(std::move(file)), lock_(std::move(lock)) {}
  Claim(const Claim&) = delete;
  Claim& operator=(const Claim&) = delete;
  ~Claim();

 private:
  fs::path file_;
  support::Descriptor lock_;
};

// Results of compiles, a folder each. A folder appears whole or not at all and never changes, so
// graders can share the cache, and be killed, at any moment.
class Cache {
 public:
  explicit Cache(const fs::path& folder) : folder_(fs::absolute(folder) / "builds") {}

  std::optional<Compiled> find(const std::string& key) const;

  // Null while someone else has claimed the key.
  std::unique_ptr<Claim> claim(const std::string& key) const;

  // Keeps the result, and returns it with its file in the cache. It will be found for as long as
  // the `inputs`, which are files that the key does not cover, hold what they hold now.
  Compiled store(const std::string& key, const Compiled& compiled,
                 const std::vector<fs::path>& inputs = {}) const;

  // Removes the least recently used results until the rest fit, but none used within `in_use`.
  void trim(uint64_t most_bytes, std::chrono::seconds in_use) const;

 private:
  fs::path inputs_list(const std::string& key) const;
  fs::path entry(const std::string& key, const std::vector<std::string>& inputs) const;
  void trim_now_and_then() const;

  fs::path folder_;
};

}  // namespace warpschool::toolchain
