#pragma once

#include <netinet/in.h>
#include <sys/socket.h>

#include <algorithm>
#include <cstdlib>

#include "execution/sandbox/containment.h"
#include "support/errors.h"
#include "support/text.h"
#include "testing/catch.h"
#include "testing/classes/generated_class.h"
#include "testing/scratch_course.h"

namespace warpschool::classes {

// A course with a generated class in its folder `class`. WARPSCHOOL_TEST_STUDENTS=200 makes it a
// full one, with three lessons.
class StagedClass {
 public:
  explicit StagedClass(bool trouble)
      : course(full_size() > 0 ? std::vector<std::string>{"01-fill", "02-vector-add", "03-tiles"}
                               : std::vector<std::string>{"01-fill", "02-vector-add"}) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof(address);
    auto* const generic = reinterpret_cast<sockaddr*>(&address);
    if (::bind(listener_.get(), generic, size) != 0 || ::listen(listener_.get(), 8) != 0 ||
        ::getsockname(listener_.get(), generic, &size) != 0) {
      support::throw_errno("cannot listen on loopback");
    }
    constexpr size_t kFewStudents = 4;
    due_ = generate_class(course::Course(course.root()), course.root() / "class",
                          {std::max(full_size(), trouble ? kTroublemakers : kFewStudents),
                           trouble || full_size() > 0, ntohs(address.sin_port)});
  }

  static bool can_contain() {
    return sandbox::probe_containment().level() != sandbox::Level::kNone;
  }

  void check_marks() const {
    const Cells found = read_gradebook(course.root() / "class-graded");
    REQUIRE(found.size() == due_.size());
    for (const auto& [student, cells] : due_) {
      INFO(course.read("class-graded/feedback/" + student + ".txt"));
      for (const auto& [lesson, points] : cells)
        CHECK(lesson + " " + found.at(student).at(lesson) == lesson + " " + points);
    }
    CHECK_FALSE(support::Descriptor(::accept(listener_.get(), nullptr, nullptr)));
  }

  testing::ScratchCourse course;

 private:
  static size_t full_size() {
    const char* const students = std::getenv("WARPSCHOOL_TEST_STUDENTS");
    return static_cast<size_t>(
        support::parse_integer(students != nullptr ? students : "").value_or(0));
  }

  support::Descriptor listener_{::socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)};
  Cells due_;
};

}  // namespace warpschool::classes
