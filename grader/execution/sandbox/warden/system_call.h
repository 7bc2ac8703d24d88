#pragma once

#include <cerrno>
#include <string>
#include <system_error>

namespace warpschool::warden {

// Passes on a system call's result, or throws "<what>: <the text of errno>" if it is negative.
template <typename Result>
Result checked(Result result, const std::string& what) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), what);
  return result;
}

}  // namespace warpschool::warden
