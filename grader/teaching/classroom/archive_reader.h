#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

#include "support/files.h"

struct archive;

namespace warpschool::classroom {

class BadArchive : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct ArchiveEntry {
  std::string name;  // As the archive has it, in whatever encoding.
  bool is_plain_file = true;
  uint64_t declared_size = 0;
};

// With "/" between its parts, whichever system packed it. `name` is UTF-8: in GBK, half of a
// character may look like a backslash.
std::string path_of_name(const std::string& name);

bool leaves_its_folder(const std::string& path);

// Reads a zip or a tar, compressed or not, entry by entry. Nothing is ever extracted by its name.
// The constructors and both methods throw BadArchive.
class ArchiveReader {
 public:
  explicit ArchiveReader(const fs::path& file);
  // `bytes` must outlive the reader.
  explicit ArchiveReader(std::string_view bytes);

  // Skips folders.
  std::optional<ArchiveEntry> next();
  // The current entry's bytes; nothing if there are more than `limit`, whatever it declared.
  std::optional<std::string> contents(uint64_t limit);

 private:
  ArchiveReader();
  [[noreturn]] void fail() const;

  std::unique_ptr<archive, int (*)(archive*)> archive_;
};

bool is_archive_name(const std::string& name);

}  // namespace warpschool::classroom
