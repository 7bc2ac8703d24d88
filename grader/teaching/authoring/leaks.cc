#include "teaching/authoring/leaks.h"

#include <set>

#include "support/encoding.h"
#include "support/text.h"

namespace warpschool::authoring {
namespace {

struct StoredFile {
  std::string path;
  std::string blob;
};

// Each entry reads "<mode> <type> <id>\t<path>".
std::vector<StoredFile> files_of(const Git& git, const std::string& commit) {
  std::vector<StoredFile> files;
  for (const std::string& entry :
       support::split(git.output({"ls-tree", "-r", "-z", "--full-tree", commit}), '\0')) {
    const size_t tab = entry.find('\t');
    if (tab == std::string::npos) continue;
    const std::vector<std::string> fields = support::split(entry.substr(0, tab), ' ');
    if (fields.at(1) == "blob") files.push_back({entry.substr(tab + 1), fields.at(2)});
  }
  return files;
}

// Each comes back as "<id> blob <size>\n<bytes>\n".
std::vector<std::string> contents_of(const Git& git, const std::vector<StoredFile>& files) {
  std::string ids;
  for (const StoredFile& file : files) ids += file.blob + "\n";
  const std::string stream = git.output({"cat-file", "--batch"}, ids);
  std::vector<std::string> contents;
  for (size_t at = 0; at < stream.size();) {
    const size_t end = stream.find('\n', at);
    const size_t size = std::stoull(support::split(stream.substr(at, end - at), ' ').at(2));
    contents.push_back(stream.substr(end + 1, size));
    at = end + size + 2;
  }
  return contents;
}

}  // namespace

std::vector<Leak> find_leaks(const Git& git, const std::string& commit, const Secrets& secrets,
                             const std::string& folder) {
  std::vector<Leak> leaks;
  std::set<std::pair<std::string, std::string>> searched;
  std::set<std::pair<std::string, Secret>> reported;
  for (const std::string& each : support::split_lines(git.output({"rev-list", commit}))) {
    std::vector<StoredFile> files = files_of(git, each);
    std::erase_if(files, [&](const StoredFile& file) {
      return !file.path.starts_with(folder) || !searched.emplace(file.path, file.blob).second;
    });
    const std::vector<std::string> contents = contents_of(git, files);
    for (size_t i = 0; i < files.size(); ++i) {
      const std::string& path = files[i].path;
      const std::map<Secret, int> found =
          secrets.find_in(path, support::decode_text(contents.at(i)));
      for (const auto& [secret, line] : found) {
        const bool is_implied = secret.kind == Secret::Kind::kFilling &&
                                found.contains({secret.lesson, Secret::Kind::kSolution});
        if (!is_implied && reported.emplace(path, secret).second)
          leaks.push_back({each == commit ? "" : each, path, line, secret});
      }
    }
  }
  return leaks;
}

}  // namespace warpschool::authoring
