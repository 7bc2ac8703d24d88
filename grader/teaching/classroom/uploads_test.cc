#include "teaching/classroom/uploads.h"

#include "support/zip.h"
#include "testing/catch.h"

namespace warpschool::classroom {
namespace {

using testing::has_text;
using Paths = std::vector<std::string>;

class Download {
 public:
  Paths paths_in_zip(const std::vector<support::ZipEntry>& entries,
                     const std::string& encoding) const {
    support::write_file(scratch.path() / "class.zip", support::zip_of(entries));
    return paths_in("class.zip", encoding);
  }

  Paths paths_in(const std::string& source, const std::string& encoding) const {
    Paths paths;
    for (const Upload& upload : collect_uploads(scratch.path() / source, store, encoding))
      paths.push_back(upload.path);
    return paths;
  }

  support::ScratchFolder scratch;
  FileStore store{scratch.path() / "store"};
};

TEST_CASE("students' names that are not UTF-8 need their encoding named") {
  const Download download;
  const std::vector<support::ZipEntry> western = {{"w/M\x81ller/k.cu"}, {"w/M\x94ller/k.cu"}};
  CHECK_THROWS_WITH(download.paths_in_zip(western, ""),
                    has_text("the name `w/M?ller` is not UTF-8"));
  CHECK(download.paths_in_zip(western, "CP437") == Paths{"w/Müller/k.cu", "w/Möller/k.cu"});
  // The second name is also valid UTF-8, and the third ends in the byte of a backslash.
  CHECK(download.paths_in_zip(
            {{"\xD5\xC5\xC8\xFD\\k.cu"}, {"\xD6\xA3\xCE\xB0/k.cu"}, {"\x81\\/k.cu"}}, "GBK") ==
        Paths{"张三/k.cu", "郑伟/k.cu", "乗/k.cu"});

  support::write_file(download.scratch.path() / "class/Jos\x82/k.cu", "");
  CHECK_THROWS_WITH(download.paths_in("class", ""), has_text("--encoding"));
  CHECK(download.paths_in("class", "CP437") == Paths{"José/k.cu"});
}

TEST_CASE("one student's odd file name stops nobody, and garbles no other name") {
  const Download download;
  const std::vector<support::ZipEntry> entries = {{"Zoë/k.cu"},
                                                  {"s2/\x9A"
                                                   "bung.cu"}};
  CHECK(download.paths_in_zip(entries, "") == Paths{"Zoë/k.cu", "s2/?bung.cu"});
  CHECK(download.paths_in_zip(entries, "CP437") == Paths{"Zoë/k.cu", "s2/Übung.cu"});
}

TEST_CASE("answers are read in the encoding that is named") {
  const Download download;
  support::write_file(download.scratch.path() / "class/s1/answers.toml",
                      "answer = \"c\xA3\xAC"
                      "f\"");
  const Upload upload =
      collect_uploads(download.scratch.path() / "class", download.store, "GBK").at(0);
  CHECK(download.store.get(upload.digest) == "answer = \"c，f\"");
}

}  // namespace
}  // namespace warpschool::classroom
