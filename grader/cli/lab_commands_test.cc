#include <nlohmann/json.hpp>

#include "study/watch_screen.h"
#include "support/text.h"
#include "testing/catch.h"
#include "testing/scratch_course.h"

namespace warpschool::cli {
namespace {

using Json = nlohmann::json;
using testing::has_text;

constexpr const char* kDefinition = "lessons/lab-square/lesson.toml";
constexpr const char* kKernel = "exercises/lab-square/kernel.cu";

// The lab that `new` makes, after lesson 01.
struct LabCourse : testing::ScratchCourse {
  LabCourse() {
    must("grader new square --lab");
    edit(kDefinition, "# after = \"07-coalescing\"", "after = \"01-fill\"");
  }

  std::string must(const std::string& command) const {
    const testing::ShellResult result = run("set -e; " + command);
    INFO(command << "\n" << result.out << result.err);
    REQUIRE(result.exit_code == 0);
    return result.out;
  }

  // Checks the solution with `top` above it, and `statements` first in its entry.
  Json check(const std::string& top, const std::string& statements = "",
             const std::string& flags = "") const {
    write(kKernel, top + support::replace_all(read("solutions/lab-square/kernel.cu"),
                                              "  if (n == 0)", statements + "  if (n == 0)"));
    return Json::parse(run("grader check lab-square --backend sim --json " + flags).out);
  }
};

TEST_CASE("every command takes the lab that new makes") {
  const LabCourse course;
  CHECK_THAT(course.must("grader verify lab-square"), has_text("ok   plain:") && !has_text("warn"));
  for (const char* name : {"lab-square", "Z", "lab-", "../z"})
    CHECK(course.run(std::string("grader new --lab ") + name).exit_code == 2);

  const std::string starter = course.read(kKernel);
  CHECK(course.run("grader check square --backend sim").exit_code == 1);
  CHECK_THAT(course.run("grader check --all").out, has_text("02-vector-add:") && !has_text("lab-"));
  CHECK_THAT(course.must("grader check square --backend sim --file solutions/lab-square/plain.cu"),
             has_text("sectors loaded") && has_text("80/100, passed."));
  CHECK(course.check("")["score"] == 100);
  const std::vector<std::string> list = support::split_lines(course.must("grader list"));
  CHECK(list.at(0).starts_with("> 01-fill"));
  CHECK_THAT(list.at(1), has_text("lab-square") && has_text("passed 100/100"));
  CHECK(list.back() == "0 of 2 lessons finished, and 1 of 1 lab.");

  CHECK_THAT(course.must("grader hint square; grader quiz square; grader solution square --yes"),
             has_text("Hint 1 of 4") && has_text("no questions") && has_text("the same as"));
  CHECK_THAT(course.must("grader submit square"), has_text("passed"));
  CHECK_THAT(course.must("grader book >&2; cat .grader/book/lessons/01-fill/index.html"),
             has_text("<small>Next: lab</small>Square"));
  course.must("grader reset square --yes");
  CHECK(course.read(kKernel) == starter);
}

TEST_CASE("watch mode offers a lab after its lesson, and its next lesson is never one") {
  const LabCourse scratch;
  const course::Course course(scratch.root());
  const results::Scorecard passed{.status = results::Status::kPassed, .code_passed = true};
  CHECK_THAT(study::watch_footer(course, "01-fill", passed, {}),
             has_text("Press n for 02-vector-add. Press b for lab-square") && has_text("b:lab") &&
                 has_text("0 of 2 lessons"));
  CHECK_THAT(study::watch_footer(course, "02-vector-add", passed, {}), !has_text("lab"));
  CHECK(study::next_lab(course, "01-fill") == "lab-square");
  CHECK(study::next_lesson(course, "lab-square") == "02-vector-add");
}

TEST_CASE("a ban is judged on what was included and called, and not on the text") {
  const LabCourse course;
  course.edit(kDefinition, "[bans]\n",
              "[bans]\ncalls = ['cudaDeviceSync*', 'cufft*']\nheaders = ['secret.h']\n");
  course.write("lessons/include/secret.h", "");
  course.write("lessons/include/outer.h", "#include \"secret.h\"\n");
  const auto breach = [&](const std::string& top, const std::string& statements = "") {
    const Json card = course.check(top, statements);
    INFO(card.dump());
    CHECK(card["score"] == 0);
    REQUIRE(card["findings"].at(0)["kind"] == "banned");
    return card["findings"][0]["line"].dump() + ": " +
           card["findings"][0]["message"].get<std::string>();
  };
  CHECK(breach("#define H <thrust/version.h>\n#include H\n") ==
        "2: this lab bans the header `thrust/version.h`");
  CHECK(breach("#ifndef __CUDA_ARCH__\n#include \"outer.h\"\n#endif\n") ==
        "2: this lab bans the header `secret.h`, which `outer.h` includes");
  CHECK(breach("extern \"C\" int cufftDestroy(int);\n", "cufftDestroy(0);") ==
        "1: this lab bans calls of `cufftDestroy`");
  CHECK(breach("#define WAIT(x) cudaDevice##x()\n", "if (n == 1) WAIT(Synchronize);") ==
        "12: this lab bans calls of `cudaDeviceSynchronize`");
  course.check("", "cudaDeviceSynchronize();");  // Now no case runs to its end.
  CHECK_THAT(course.must("grader report square --backend sim --output r.html >&2; cat r.html"),
             has_text("this lab bans calls") && !has_text("are left out"));
  CHECK(Json::parse(course.must("grader check square --practice --json"))["code_passed"] == true);
  CHECK(course.check("// #include <cub/cub.cuh>\n#if 0\n#include <thrust/scan.h>\n#endif\n",
                     "if (n < 0) cudaDeviceSynchronize();")["score"] == 100);
}

TEST_CASE("a timeout or a crash costs one case, and a hidden case tells only its kind of fault") {
  const LabCourse course;
  course.edit(kDefinition, "rubric =", "instruction_limit = 200000\nrubric =");
  course.write("solutions/lab-square/hidden.toml",
               "cases = [{ group = 'unseen', params = { n = 23456 } }]");
  const std::string top =
      "#include <cstdio>\n#include <cstdlib>\n"
      "__global__ void spin(const volatile float* x) { while (*x < 9) {} }\n";
  const std::string faults =
      "printf(\"saw %d\\n\", n); if (n == 1) spin<<<1, 1>>>(x); if (n == 255) abort();\n"
      "if (n > 20000) ++out;\n";
  const Json card = course.check(top, faults);
  CHECK(card["rows"][1]["answer"] == "3 of 5 cases");
  CHECK(card["score"] == 50 + 9 + 20);
  CHECK(card["findings"].back()["message"] ==
        "a hidden case of \"Hidden cases\" fails: out-of-bounds");
  CHECK(card["findings"].back()["line"] == 0);
  CHECK_THAT(card.dump(), has_text("saw 1") && !has_text("2345"));
  CHECK_THAT(course.must("grader report square --backend sim --output r.html >&2; cat r.html"),
             has_text("a hidden case") && !has_text("23456"));
  CHECK_THAT(course.check(top, faults, "--show-hidden").dump(), has_text("n = 23456"));

  // A fault of the lab's own is no zero, and its message tells nothing either.
  course.write("solutions/lab-square/hidden.toml",
               "cases = [{ group = 'unseen', params = { m = 23456 } }]");
  const Json broken = course.check(top, faults);
  CHECK(broken["status"] == "not-graded");
  CHECK_THAT(broken.dump(), has_text("--show-hidden") && !has_text("23456"));
}

TEST_CASE("a call that is made to fail does nothing, returns an error, and is no finding") {
  const LabCourse course;
  course.write("lessons/lab-square/cases.cc", R"(#include <warpschool/lesson.h>
void run_case(warpschool::lesson::Case& c) {
  const auto errors = [&](const char* pattern, int number) {
    c.fail_call(pattern, number);
    const int bits = c.call<int>("attempt");
    return std::to_string(bits) + (c.call_failed() ? " " : "? ") +
           std::to_string(int(c.measure("launches + leaked_bytes"))) + ", ";
  };
  std::string all = errors("cudaMalloc*", 2);
  all += errors("cudaMemset*", 1);
  all += errors("launch", 1);
  c.require(false, all + errors("launch", 2));
})");
  const Json card = course.check(R"(__global__ void idle() {}
extern "C" int attempt() {
  void *first, *second = &first;
  int bits = cudaMalloc(&first, 40) != cudaSuccess;
  bits |= (cudaMalloc(&second, 8) == cudaErrorMemoryAllocation && second == nullptr) << 1;
  bits |= (cudaMemset(first, 0, 40) != cudaSuccess) << 2;
  cudaGetLastError();
  idle<<<1, 1>>>();
  bits |= (cudaGetLastError() != cudaSuccess) << 3;
  cudaFree(second);
  return bits;
})");
  CHECK(card["findings"].at(0)["message"] == "2 41, 4 81, 8 120, 0? 161, ");
}

TEST_CASE("the report shows a buffer as a picture, and hidden.cc can make other inputs") {
  const LabCourse course;
  course.edit("lessons/lab-square/cases.cc", "  c.call(",
              "  if (n == 10000) c.picture(out, {3, 2, 3, 10, 1.0});\n  c.call(");
  course.write(
      "solutions/lab-square/hidden.cc",
      support::replace_all(course.read("lessons/lab-square/cases.cc"), "x[i] * x[i]", "9"));
  const std::string report = "grader report square --backend sim --output r.html";
  CHECK_THAT(course.must(report + " --solution; cat r.html"),
             has_text("85/100") && has_text("from your code") && !has_text("as it should be"));
  // A BMP of 3 by 2 pixels, each of them pink.
  CHECK_THAT(
      course.must(report + "; cat r.html"),
      has_text("as it should be") &&
          has_text("base64,Qk1OAAAAAAAAADYAAAAoAAAAAwAAAAIAAAABABgAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"
                   "AAAA/wD//wD//wD/AAAA/wD//wD//wD/AAAA\""));
}

}  // namespace
}  // namespace warpschool::cli
