#include "teaching/classroom/file_store.h"

#include "support/digest.h"

namespace warpschool::classroom {

std::string FileStore::put(std::string_view bytes) const {
  std::string digest = support::digest(bytes);
  // Comparing mends a file that a kill cut short, and is cheaper than flushing each one to disk.
  if (support::read_file_if_present(folder_ / digest) != bytes)
    support::write_file(folder_ / digest, bytes);
  return digest;
}

std::string FileStore::get(const std::string& digest) const {
  return digest.empty() ? "" : support::read_file(folder_ / digest);
}

}  // namespace warpschool::classroom
