#include "support/zip.h"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <ctime>
#include <memory>

#include "support/errors.h"

namespace warpschool::support {
namespace {

la_ssize_t append_bytes(archive* /*writer*/, void* zip, const void* bytes, size_t size) {
  static_cast<std::string*>(zip)->append(static_cast<const char*>(bytes), size);
  return static_cast<la_ssize_t>(size);
}

}  // namespace

std::string zip_of(const std::vector<ZipEntry>& entries) {
  std::string zip;
  const std::unique_ptr<archive, int (*)(archive*)> writer(archive_write_new(), archive_write_free);
  const auto require = [&](la_ssize_t result) {
    if (result >= ARCHIVE_OK || result == ARCHIVE_WARN) return;
    const char* const cause = archive_error_string(writer.get());
    throw ToolError(fmt::format("cannot make the zip: {}", cause != nullptr ? cause : ""));
  };
  require(archive_write_set_format_zip(writer.get()));
  require(archive_write_set_bytes_in_last_block(writer.get(), 1));
  require(archive_write_open(writer.get(), &zip, nullptr, append_bytes, nullptr));
  for (const ZipEntry& entry : entries) {
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> header(archive_entry_new(),
                                                                          archive_entry_free);
    archive_entry_set_pathname(header.get(), entry.name.c_str());
    archive_entry_set_mode(header.get(), (entry.is_link ? AE_IFLNK : AE_IFREG) | entry.mode);
    if (entry.is_link) archive_entry_set_symlink(header.get(), entry.bytes.c_str());
    archive_entry_set_size(header.get(), entry.is_link ? 0 : std::ssize(entry.bytes));
    archive_entry_set_mtime(header.get(), std::time(nullptr), 0);
    require(archive_write_header(writer.get(), header.get()));
    if (!entry.is_link)
      require(archive_write_data(writer.get(), entry.bytes.data(), entry.bytes.size()));
  }
  require(archive_write_close(writer.get()));
  return zip;
}

}  // namespace warpschool::support
