#include "course/python/library.h"

#include "course/python/scopes.h"

namespace warpschool::course::python {
namespace {

constexpr std::string_view kDynamicBuiltins =
    "breakpoint compile delattr eval exec getattr globals locals open setattr vars";

// The harmless modules import others, and functions, frames and kernels lead back to their code.
constexpr std::string_view kInternalAttributes =
    "builtins bltns contextlib copyreg ctypes disasm gc importlib inspect ir linecache modules os "
    "pathlib pkgutil re stdlib_re subprocess sys tempfile types warnings build_extern link "
    "experimental profiler ag_code cr_code f_code gi_code evaluate evaluate_forward_ref "
    "ForwardRef attrgetter get_type_hints methodcaller singledispatch singledispatchmethod "
    "update_wrapper wraps ag_frame cr_frame f_back f_builtins f_globals f_locals gi_frame tb_frame "
    "add_pre_run_hook backends base_fn compiler device_caches fn get_capture_scope knobs params "
    "pre_run_hooks preload raw_src semantic src used_global_vals";

}  // namespace

bool is_builtin(std::string_view name) {
  return name.ends_with("Error") || is_among(name, kDynamicBuiltins) ||
         is_among(name,
                  "Exception abs all any bin bool bytearray bytes callable chr classmethod complex "
                  "dict divmod enumerate filter float format frozenset hasattr hash hex id int "
                  "isinstance issubclass iter len list map max memoryview min next object ord pow "
                  "print property range repr reversed round set slice sorted staticmethod str sum "
                  "super tuple type zip");
}

bool is_harmless_module(std::string_view module) {
  // An exercise has no PyTorch, but a student's own test may import it.
  return is_among(module.substr(0, module.find('.')),
                  "bisect cmath collections fractions functools heapq itertools math numbers "
                  "operator random statistics time torch triton typing") ||
         module == "__future__.annotations";
}

bool is_internal_name(const Code& code, size_t at, bool is_imported) {
  const std::string& word = code[at].text;
  if (!code[at].is_word() || word.find_first_not_of('_') == kNowhere) return false;
  if (!is_imported && !code.is(at - 1, ".")) {
    return (word.starts_with("__") && word.ends_with("__")) ||
           (is_among(word, kDynamicBuiltins) && is_looked_up(code, at));
  }
  // Triton's runtime has one part that is meant for programs.
  if (word == "runtime")
    return is_imported || !code.is(at + 2, "driver") || !code.is(at + 4, "active");
  return (word.starts_with('_') && word != "__future__") || is_among(word, kDynamicBuiltins) ||
         is_among(word, kInternalAttributes);
}

bool is_mutating_method(std::string_view name) {
  return is_among(name,
                  "add append clear discard extend insert pop popitem remove reverse setdefault "
                  "sort update");
}

}  // namespace warpschool::course::python
