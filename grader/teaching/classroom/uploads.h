#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "teaching/classroom/file_store.h"

namespace warpschool::classroom {

inline constexpr uint64_t kMostFileBytes = uint64_t{1} << 20;
inline constexpr uint64_t kMostArchiveBytes = uint64_t{64} << 20;    // Of one student's archive,
inline constexpr uint64_t kMostUnpackedBytes = uint64_t{256} << 20;  // of all that it holds,
inline constexpr size_t kMostArchiveEntries = 10000;                 // and the count of those.

enum class FileKind : uint8_t { kOther, kKernel, kTritonKernel, kAnswers, kRuns, kRefused };

// One file that was handed in. An archive is a folder here: "ada.zip/exercises/01-fill/kernel.cu".
struct Upload {
  std::string path;
  FileKind kind = FileKind::kOther;
  std::string digest;   // In the store, unless it is of no use or was refused.
  std::string refusal;  // Why.
};

// Whether a folder of this name, beside exercises/, is the course's own and no student's work.
bool is_course_folder(const std::string& name);

// Reads a folder or an archive of the whole class. It follows no link, and keeps only kernels,
// answers and run records. `encoding` is for names and answers that are not UTF-8. Throws a
// UsageError if `source` itself cannot be read, or the students' names in it.
std::vector<Upload> collect_uploads(const fs::path& source, const FileStore& store,
                                    const std::string& encoding);

}  // namespace warpschool::classroom
