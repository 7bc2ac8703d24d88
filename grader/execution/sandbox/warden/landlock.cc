#include "execution/sandbox/warden/landlock.h"

#include <fcntl.h>

#include <algorithm>

#include "execution/sandbox/warden/system_call.h"

namespace warpschool::warden {
namespace {

// The kernel's interface, spelt out because the headers that we build with may predate it.
constexpr long kCreateRuleset = 444;
constexpr long kAddRule = 445;
constexpr long kRestrictSelf = 446;
constexpr unsigned kAskVersion = 1;
constexpr int kPathBeneath = 1;

constexpr uint64_t kExecute = 1 << 0;
constexpr uint64_t kWriteFile = 1 << 1;
constexpr uint64_t kReadFile = 1 << 2;
constexpr uint64_t kReadFolder = 1 << 3;
constexpr uint64_t kRemoveFolder = 1 << 4;
constexpr uint64_t kRemoveFile = 1 << 5;
constexpr uint64_t kMakeFolder = 1 << 7;
constexpr uint64_t kMakeFile = 1 << 8;
constexpr uint64_t kFirstVersionRights = (1 << 13) - 1;
constexpr uint64_t kMoveBetweenFolders = 1 << 13;  // Version 2.
constexpr uint64_t kTruncate = 1 << 14;            // Version 3.
constexpr uint64_t kBindAndConnectTcp = 0b11;      // Version 4.
constexpr uint64_t kAbstractSocketsAndSignals = 0b11;

struct Ruleset {
  uint64_t file_rights = 0;
  uint64_t network_rights = 0;
  uint64_t scopes = 0;
};

struct [[gnu::packed]] PathRule {
  uint64_t rights = 0;
  int32_t descriptor = -1;
};

// Never links, pipes or devices: the grader reads what a child leaves in its scratch folder.
uint64_t rights_of(const Grant& grant) {
  uint64_t rights = kExecute | kReadFile | kReadFolder;
  if (grant.access != Access::kRead) rights |= kWriteFile | kTruncate;
  if (grant.access == Access::kOwn) {
    rights |= kMakeFile | kMakeFolder | kRemoveFile | kRemoveFolder | kMoveBetweenFolders;
  }
  std::error_code ignored;
  if (fs::is_directory(grant.path, ignored)) return rights;
  return rights & (kExecute | kReadFile | kWriteFile | kTruncate);
}

}  // namespace

int landlock_version() {
  return static_cast<int>(std::max(0L, ::syscall(kCreateRuleset, nullptr, 0UL, kAskVersion)));
}

LandlockRules make_landlock_rules(int version, const std::vector<Grant>& grants) {
  Ruleset handled{.file_rights = kFirstVersionRights};
  if (version >= 2) handled.file_rights |= kMoveBetweenFolders;
  if (version >= 3) handled.file_rights |= kTruncate;
  if (version >= 4) handled.network_rights = kBindAndConnectTcp;
  if (version >= kLandlockWithScopes) handled.scopes = kAbstractSocketsAndSignals;
  LandlockRules rules;
  rules.ruleset = support::Descriptor(static_cast<int>(
      checked(::syscall(kCreateRuleset, &handled, sizeof handled, 0U), "Landlock")));

  for (const Grant& grant : grants) {
    const support::Descriptor& path =
        rules.paths.emplace_back(::open(grant.path.c_str(), O_PATH | O_CLOEXEC));
    if (!path) continue;
    const PathRule rule{rights_of(grant) & handled.file_rights, path.get()};
    const long result = ::syscall(kAddRule, rules.ruleset.get(), kPathBeneath, &rule, 0U);
    if (grant.essential) checked(result, "Landlock rule for " + grant.path.string());
  }
  return rules;
}

void enforce_landlock_rules(const LandlockRules& rules) {
  checked(::syscall(kRestrictSelf, rules.ruleset.get(), 0U), "Landlock");
}

}  // namespace warpschool::warden
