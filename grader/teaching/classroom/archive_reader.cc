#include "teaching/classroom/archive_reader.h"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <array>
#include <clocale>

#include "support/text.h"

namespace warpschool::classroom {
namespace {

constexpr size_t kChunk = size_t{1} << 16;

// libarchive gives names in the locale's encoding, and drops those that it cannot spell there.
class Utf8Locale {
 public:
  Utf8Locale() : before_(::uselocale(utf8())) {}
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale() { ::uselocale(before_); }

 private:
  static locale_t utf8() {
    static locale_t locale = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    return locale;
  }

  locale_t before_;
};

}  // namespace

std::string path_of_name(const std::string& name) {
  std::string path = support::replace_all(name, "\\", "/");
  while (path.starts_with("./")) path.erase(0, 2);
  return path;
}

bool leaves_its_folder(const std::string& path) {
  const bool has_drive = path.size() > 2 && path[1] == ':' && path[2] == '/';
  return path.starts_with('/') || has_drive ||
         std::ranges::count(support::split(path, '/'), "..") > 0;
}

ArchiveReader::ArchiveReader() : archive_(archive_read_new(), archive_read_free) {
  archive_read_support_format_zip(archive_.get());
  archive_read_support_format_tar(archive_.get());
  archive_read_support_filter_gzip(archive_.get());
}

ArchiveReader::ArchiveReader(const fs::path& file) : ArchiveReader() {
  if (archive_read_open_filename(archive_.get(), file.c_str(), kChunk) != ARCHIVE_OK) fail();
}

ArchiveReader::ArchiveReader(std::string_view bytes) : ArchiveReader() {
  if (archive_read_open_memory(archive_.get(), bytes.data(), bytes.size()) != ARCHIVE_OK) fail();
}

void ArchiveReader::fail() const {
  const char* const cause = archive_error_string(archive_.get());
  throw BadArchive(std::string("it cannot be read as a zip or a tar: ") +
                   (cause != nullptr ? cause : "it is damaged"));
}

std::optional<ArchiveEntry> ArchiveReader::next() {
  const Utf8Locale locale;
  archive_entry* entry = nullptr;
  while (true) {
    const int status = archive_read_next_header(archive_.get(), &entry);
    if (status == ARCHIVE_EOF) return std::nullopt;
    if (status < ARCHIVE_WARN) fail();
    if (archive_entry_filetype(entry) != AE_IFDIR) break;
  }
  const char* const name = archive_entry_pathname(entry);
  if (name == nullptr) throw BadArchive("an entry's name cannot be read");
  return ArchiveEntry{
      name, archive_entry_filetype(entry) == AE_IFREG && archive_entry_hardlink(entry) == nullptr,
      static_cast<uint64_t>(std::max<la_int64_t>(0, archive_entry_size(entry)))};
}

std::optional<std::string> ArchiveReader::contents(uint64_t limit) {
  std::string bytes;
  std::array<char, kChunk> chunk;
  while (bytes.size() <= limit) {
    const la_ssize_t count = archive_read_data(archive_.get(), chunk.data(), chunk.size());
    if (count < 0) fail();
    if (count == 0) return bytes;
    bytes.append(chunk.data(), static_cast<size_t>(count));
  }
  return std::nullopt;
}

bool is_archive_name(const std::string& name) {
  const std::string lower = support::lowercase(name);
  return lower.ends_with(".zip") || lower.ends_with(".tar") || lower.ends_with(".tar.gz") ||
         lower.ends_with(".tgz");
}

}  // namespace warpschool::classroom
