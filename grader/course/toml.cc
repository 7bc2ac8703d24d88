#include "course/toml.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/encoding.h"
#include "support/text.h"

namespace warpschool::course {
namespace {

const TomlNode& require(const TomlNode* node, TomlNode::Type type, std::string_view description) {
  if (node->type != type) node->fail(fmt::format("`{}` must be {}", node->key, description));
  return *node;
}

const std::vector<TomlNode> kNone;

}  // namespace

FileError::FileError(const std::string& file, int line, const std::string& cause)
    : ToolError(fmt::format("{}:{}: {}", file, std::max(line, 1), cause)) {}

const TomlNode* TomlNode::find(std::string_view name) const {
  require(this, Type::kTable, "a table");
  const auto found = std::ranges::find(children, name, &TomlNode::key);
  return found == children.end() ? nullptr : &*found;
}

const TomlNode& TomlNode::at(std::string_view name) const {
  const TomlNode* const child = find(name);
  if (child == nullptr) fail(fmt::format("`{}` is missing", name));
  return *child;
}

const std::vector<TomlNode>& TomlNode::table_at(std::string_view name) const {
  const TomlNode* const child = find(name);
  return child != nullptr ? require(child, Type::kTable, "a table").children : kNone;
}

const std::vector<TomlNode>& TomlNode::array_at(std::string_view name) const {
  const TomlNode* const child = find(name);
  return child != nullptr ? require(child, Type::kArray, "a list").children : kNone;
}

const std::string& TomlNode::string() const {
  return require(this, Type::kString, "text in quotes").text;
}

double TomlNode::number() const { return require(this, Type::kNumber, "a number").value; }

std::string TomlNode::string_or(std::string_view name, const std::string& fallback) const {
  const TomlNode* const child = find(name);
  return child != nullptr ? child->string() : fallback;
}

double TomlNode::number_or(std::string_view name, double fallback) const {
  const TomlNode* const child = find(name);
  return child != nullptr ? child->number() : fallback;
}

bool TomlNode::boolean_or(std::string_view name, bool fallback) const {
  const TomlNode* const child = find(name);
  return child != nullptr ? require(child, Type::kBoolean, "true or false").value != 0 : fallback;
}

std::vector<std::string> TomlNode::strings_at(std::string_view name) const {
  std::vector<std::string> strings;
  for (const TomlNode& item : array_at(name)) strings.push_back(item.string());
  return strings;
}

std::string TomlNode::string_or_number() const {
  return type == Type::kNumber ? fmt::format("{}", value) : string();
}

void TomlNode::overlay(const TomlNode& other) {
  for (const TomlNode& child : require(&other, Type::kTable, "a table").children) {
    const auto own = std::ranges::find(children, child.key, &TomlNode::key);
    if (own == children.end()) {
      children.push_back(child);
    } else if (own->type == Type::kTable) {
      own->overlay(child);
    } else {
      *own = child;
    }
  }
}

void TomlNode::remove(std::string_view name) {
  std::erase_if(children, [&](const TomlNode& child) { return child.key == name; });
}

void TomlNode::allow_only(std::initializer_list<std::string_view> names) const {
  for (const TomlNode& child : require(this, Type::kTable, "a table").children) {
    if (std::ranges::find(names, child.key) != names.end()) continue;
    child.fail(fmt::format("unknown key `{}`; did you mean `{}`?", child.key,
                           support::nearest(child.key, {names.begin(), names.end()})));
  }
}

void TomlNode::require_format(int newest) const {
  if (number_or("format", 1) > newest) {
    at("format").fail(
        fmt::format("this file has format {}, and this grader reads up to {}; update the grader",
                    at("format").value, newest));
  }
}

void TomlNode::fail(const std::string& cause) const { throw FileError(file, line, cause); }

TomlNode load_toml(const fs::path& path) {
  return parse_toml(support::decode_text(support::read_file(path)), path.string());
}

std::string toml_string(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') {
      quoted.append({'\\', letter});
    } else if (letter == '\n') {
      quoted += "\\n";
    } else if (static_cast<unsigned char>(letter) < 0x20 || letter == 0x7F) {
      quoted += fmt::format("\\u{:04X}", static_cast<int>(letter));
    } else {
      quoted += letter;
    }
  }
  return quoted + '"';
}

}  // namespace warpschool::course
