#include "testing/classes/zip.h"

#include <archive.h>
#include <archive_entry.h>

#include <memory>

namespace warpschool::classes {

std::string zip_of(const std::vector<ZipEntry>& entries) {
  std::string bytes;
  const auto append = [](archive* /*writer*/, void* to, const void* data, size_t size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(data), size);
    return static_cast<la_ssize_t>(size);
  };
  const std::unique_ptr<archive, int (*)(archive*)> writer(archive_write_new(), archive_write_free);
  archive_write_set_format_zip(writer.get());
  archive_write_set_bytes_in_last_block(writer.get(), 1);
  archive_write_open(writer.get(), &bytes, nullptr, append, nullptr);
  for (const ZipEntry& entry : entries) {
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> header(archive_entry_new(),
                                                                          archive_entry_free);
    archive_entry_set_pathname(header.get(), entry.path.c_str());
    archive_entry_set_mode(header.get(), (entry.is_link ? AE_IFLNK : AE_IFREG) | 0644);
    if (entry.is_link) archive_entry_set_symlink(header.get(), entry.bytes.c_str());
    archive_entry_set_size(header.get(), entry.is_link ? 0 : std::ssize(entry.bytes));
    archive_write_header(writer.get(), header.get());
    if (!entry.is_link) archive_write_data(writer.get(), entry.bytes.data(), entry.bytes.size());
  }
  archive_write_close(writer.get());
  return bytes;
}

}  // namespace warpschool::classes
