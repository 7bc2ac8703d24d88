#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "support/errors.h"
#include "support/files.h"

namespace warpschool::course {

// A mistake in a file that a person wrote. It reads "<file>:<line>: <cause>".
class FileError : public support::ToolError {
 public:
  FileError(const std::string& file, int line, const std::string& cause);
};

// A TOML value that knows where it was written, so that every complaint names a line.
// The accessors throw a FileError when the value is of another type.
struct TomlNode {
  enum class Type : uint8_t { kTable, kArray, kString, kNumber, kBoolean };

  Type type = Type::kTable;
  std::string key;
  std::string file;
  int line = 0;
  std::string text;
  double value = 0;
  std::vector<TomlNode> children;  // In the order of the file.

  const TomlNode* find(std::string_view name) const;
  const TomlNode& at(std::string_view name) const;
  // The children of the named table or array; none if it is absent.
  const std::vector<TomlNode>& table_at(std::string_view name) const;
  const std::vector<TomlNode>& array_at(std::string_view name) const;

  const std::string& string() const;
  double number() const;
  std::string string_or(std::string_view name, const std::string& fallback = "") const;
  double number_or(std::string_view name, double fallback) const;
  bool boolean_or(std::string_view name, bool fallback) const;
  std::vector<std::string> strings_at(std::string_view name) const;
  // A string, or a number written as one.
  std::string string_or_number() const;

  // Takes the keys of `other` in place of its own. Tables that both have are overlaid in turn.
  void overlay(const TomlNode& other);
  void remove(std::string_view name);

  // Refuses any other key, which is most likely a misspelt one.
  void allow_only(std::initializer_list<std::string_view> names) const;
  // Refuses a `format` that a later release wrote.
  void require_format(int newest) const;
  [[noreturn]] void fail(const std::string& cause) const;
};

TomlNode parse_toml(std::string_view text, const std::string& file);
TomlNode load_toml(const fs::path& path);

// `text` as a TOML string on one line.
std::string toml_string(std::string_view text);

}  // namespace warpschool::course
