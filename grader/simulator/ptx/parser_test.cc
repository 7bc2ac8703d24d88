#include "simulator/ptx/parser.h"

#include <bit>
#include <random>

#include "testing/catch.h"

namespace warpschool::ptx {
namespace {

using Kind = Operand::Kind;
using Bytes = std::vector<std::uint8_t>;

// One of nearly everything that nvcc emits.
constexpr std::string_view kSample = R"(// A comment.
.version 9.0
.target sm_80, debug
.address_size 64
.extern .func (.param .b32 func_retval0) vprintf(.param .b64 format, .param .b64 values);
.func (.param .b32 result) twice(.param .b32 x);
.global .align 4 .b8 table[8] = {1, 2, 255};
.visible .global .attribute(.managed) .align 8 .u64 links[2] = {generic(table)+4, twice};
.const .s16 grid[][3] = {{1, -2}, {3}};
.global .align 1 .u8 packed[3] = {7, 0xFF(table), 0xFF00(generic(table)+1)};
.extern .shared .align 16 .b8 dynamic[];
.func (.param .b32 result) twice(.param .b32 x) { ret; }
.visible .entry kernel(.param .u64 .ptr .global .align 1 out, .param .align 16 .b8 blob[32])
.maxntid 256, 2
.minnctapersm 2
{
  .reg .pred %p<3>;
  .reg .b32 %r<1000000>;
  .reg .v2 .f32 point;
  .shared .align 4 .b8 tile[128];
  .loc 1 14 5
  @!%p1 ld.global.L2::128B.v2.u32 {%r1, _}, [%r2+-8];
  .loc 2 107 3, function_name $L__info_string0+4, inlined_at 1 14 5
  .loc 3 9 1, function_name $L__info_string1, inlined_at 2 107 3
  shfl.sync.up.b32 %r1|%p2, %tid.x, (1 << 4) | 3, 010, -0f3F800000;
  { .reg .b32 %r1; again: mov.u32 %r1, tile+4; bra again; }
  { again: frobnicate.new point.y, %r1.b3210, !%p1, 1.5e-1; bra again; bra done; }
  targets: .branchtargets done, done;
  prototype: .callprototype (.param .b32 _) _ (.param .b32 _);
  { .param .b32 argument; call.uni (argument), %r2, (argument), prototype; }
  .pragma "nounroll"; /* Two
  lines. */
done:
}
.file 1 "/home/caf\303\251/kernel.cu", 1700000000, 420
.file 2 "/cuda/include/a.h"
.file 3 "/cuda/include/b.h"
.section .debug_str { $L__info_string0: .b8 95, 0 }
)";

std::string in_kernel(const std::string& body) {
  return ".version 8.0\n.entry k() {\n.reg .b32 %r<2>;\n" + body + "\n}";
}

std::string error_of(const std::string& text) {
  try {
    parse(text);
  } catch (const ParseError& error) {
    return error.what();
  }
  return "no error";
}

bool is_in_range(const Module& module, const Function& function, Symbol symbol) {
  const std::array sizes{module.variables.size(),        module.functions.size(),
                         function.parameters.size(),     function.results.size(),
                         function.variables.size(),      function.labels.size(),
                         function.branch_targets.size(), std::size_t{1}};
  return symbol.index < sizes.at(static_cast<std::size_t>(symbol.kind));
}

bool is_in_range(const Module& module, const Function& function, const Operand& operand) {
  bool valid =
      operand.kind != Kind::kReg || function.registers.at(operand.index).type == operand.type;
  if (operand.kind == Kind::kSymbol) valid = is_in_range(module, function, operand.symbol);
  for (const Operand& element : operand.elements)
    valid = valid && is_in_range(module, function, element);
  return valid;
}

// What module.h promises.
bool is_consistent(const Module& module) {
  bool valid = true;
  for (const Variable& variable : module.variables) {
    valid = valid && variable.initial_bytes.size() <= variable.size;
    for (const Relocation& relocation : variable.relocations) {
      valid = valid && relocation.offset + relocation.size <= variable.size &&
              is_in_range(module, {}, relocation.symbol);
    }
  }
  for (const Function& function : module.functions) {
    for (const Instruction& instruction : function.instructions) {
      valid = valid && source_frames(module, instruction).size() <= module.locations.size();
      for (const Operand& operand : instruction.operands)
        valid = valid && is_in_range(module, function, operand);
    }
  }
  return valid;
}

void mutate(std::string& text, std::mt19937& random) {
  const std::size_t at = random() % text.size();
  const std::size_t length = 1 + random() % 12;
  switch (random() % 5) {
    case 0:
      text[at] = static_cast<char>(random());
      break;
    case 1:
      text.erase(at + 1, length);
      break;
    case 2:
      text.insert(at, text.substr(random() % text.size(), length));
      break;
    case 3:
      text.insert(at, length, "{}[]()-90,;"[random() % 11]);
      break;
    default:
      text.resize(random() % 8 == 0 ? at + 1 : text.size());
  }
}

}  // namespace

TEST_CASE("variables keep their sizes, bytes and addresses") {
  const Module module = parse(kSample);
  CHECK(module.version == "9.0");
  CHECK(module.target == "sm_80");
  REQUIRE(module.variables.size() == 5);
  CHECK(module.variables[0].size == 8);
  CHECK(module.variables[0].alignment == 4);
  CHECK(module.variables[0].initial_bytes == Bytes{1, 2, 255});

  const Variable& links = module.variables[1];
  CHECK(links.is_managed);
  REQUIRE(links.relocations.size() == 2);
  CHECK(links.relocations[0].generic);
  CHECK(links.relocations[0].addend == 4);
  CHECK(links.relocations[1].offset == 8);
  CHECK(links.relocations[1].symbol == Symbol{Symbol::Kind::kFunction, 1});

  CHECK(module.variables[2].space == Space::kConstant);
  CHECK(module.variables[2].size == 12);
  CHECK(module.variables[2].initial_bytes == Bytes{1, 0, 0xfe, 0xff, 0, 0, 3, 0});
  CHECK(module.variables[3].relocations.at(1).shift == 8);
  CHECK(module.variables[3].relocations.at(1).size == 1);
  CHECK(module.variables[4].is_extern);
  CHECK(module.variables[4].size == 0);
}

TEST_CASE("a declaration and its definition are one function") {
  const Module module = parse(kSample);
  REQUIRE(module.functions.size() == 3);
  CHECK_FALSE(module.find_function("vprintf")->is_defined);
  CHECK(module.find_function("twice")->is_defined);
  CHECK(module.find_function("thrice") == nullptr);
  const Function& kernel = module.functions[2];
  CHECK(kernel.is_kernel);
  CHECK(kernel.max_threads == std::array<std::uint32_t, 3>{256, 2, 1});
  CHECK(kernel.parameters.at(0).alignment == 8);
  CHECK(kernel.parameters.at(1).alignment == 16);
  CHECK(kernel.parameters.at(1).size == 32);
}

TEST_CASE("instructions keep their guards, modifiers and operands") {
  const Module module = parse(kSample);
  const std::vector<Instruction>& code = module.functions[2].instructions;
  const Instruction& load = code.at(0);
  CHECK(load.text == "ld.global.L2::128B.v2.u32");
  CHECK(load.ptx_line == 22);
  CHECK(load.guard.value().negated);
  CHECK(load.space() == Space::kGlobal);
  CHECK(load.types() == std::vector{Type::u32});
  CHECK(load.operands.at(0).elements.at(1).kind == Kind::kSink);
  CHECK(load.operands.at(1).value == -8);

  const std::vector<Operand>& shuffle = code.at(1).operands;
  CHECK(shuffle.at(0).kind == Kind::kPair);
  CHECK(shuffle.at(1).name == "%tid.x");
  CHECK(shuffle.at(2).value == 19);
  CHECK(shuffle.at(3).value == 8);
  CHECK(shuffle.at(4).bits_as(Type::f64) == std::bit_cast<std::uint64_t>(-1.0));

  const std::vector<Operand>& unknown = code.at(4).operands;
  CHECK(unknown.at(0).type == Type::f32);
  CHECK(unknown.at(1).name == "b3210");
  CHECK(unknown.at(2).negated);
  CHECK(unknown.at(3).bits_as(Type::f32) == std::bit_cast<std::uint32_t>(0.15F));
  CHECK(code.at(7).operands.at(0).kind == Kind::kList);
  CHECK(code.at(7).operands.at(3).symbol.kind == Symbol::Kind::kPrototype);
}

TEST_CASE("each block has its own registers and labels") {
  const Module module = parse(kSample);
  const Function& kernel = module.functions[2];
  const auto first_operand = [&](std::size_t i) {
    return kernel.instructions.at(i).operands.at(0);
  };
  const auto target = [&](std::size_t i) {
    return kernel.labels.at(first_operand(i).symbol.index).instruction;
  };
  CHECK(first_operand(2).index != first_operand(0).elements.at(0).index);
  CHECK(kernel.instructions.at(4).operands.at(1).index == first_operand(0).elements.at(0).index);
  CHECK(target(3) == 2);
  CHECK(target(5) == 4);
  CHECK(target(6) == kernel.instructions.size());
  CHECK(kernel.labels.at(kernel.branch_targets.at(0).at(1)).name == "done");
  CHECK(kernel.registers.size() == 8);
}

TEST_CASE("source frames run from the innermost function outwards") {
  const Module module = parse(kSample);
  CHECK(source_frames(module, module.functions[2].instructions.at(1)) ==
        std::vector<SourceFrame>{
            {"/cuda/include/b.h", 9}, {"/cuda/include/a.h", 107}, {"/home/café/kernel.cu", 14}});
  CHECK(source_frames(module, module.functions[1].instructions.at(0)).empty());
}

TEST_CASE("malformed PTX is reported with its line and cause") {
  CHECK(error_of("") == "PTX line 1: expected '.version', but the text ends");
  CHECK(error_of(in_kernel("mov.u32 %r2, 0;")) == "PTX line 4: '%r2' is not declared");
  CHECK(error_of(in_kernel("{ inner: }\nbra inner;")) == "PTX line 5: 'inner' is not declared");
  CHECK(error_of(in_kernel("mov.u32 %r1, 0")) == "PTX line 5: expected ';', but found '}'");
  CHECK(error_of(in_kernel("@%r1 ret;")) == "PTX line 4: '%r1' is not a predicate register");
  CHECK(error_of(in_kernel("a: a: ret;")) == "PTX line 4: 'a' is declared twice");
  CHECK(error_of(in_kernel("mov.u32 %r1, 1/0;")) == "PTX line 4: a constant is divided by zero");
  CHECK(error_of(in_kernel("mov.u32 %r1, 0xZ;")) == "PTX line 4: '0xZ' is not a valid number");
  CHECK(error_of(in_kernel("\x80")) == "PTX line 4: byte 0x80 cannot appear in PTX");
  CHECK(error_of(in_kernel("/* open")) == "PTX line 4: this comment is never closed");
  CHECK(error_of(".version 8.0\n.global .b8 x[1] = {1, 2};") ==
        "PTX line 2: too many values for 'x'");
}

TEST_CASE("hostile PTX exhausts neither the stack nor memory") {
  using testing::has_text;
  CHECK_THAT(error_of(in_kernel(std::string(100000, '{'))), has_text("nested too deeply"));
  CHECK_THAT(error_of(in_kernel("mov.u32 %r1, " + std::string(100000, '('))),
             has_text("nested too deeply"));
  CHECK_THAT(error_of(".version 8.0 .global .b64 x[4294967296][4294967296];"),
             has_text("too large"));
  CHECK_THAT(error_of(".version 8.0 .global .b8 x[2][400000000000] = {{1}, {2}};"),
             has_text("too large"));
}

TEST_CASE("mutated PTX gives a consistent module or a ParseError") {
  std::mt19937 random(1);
  int accepted = 0;
  for (int round = 0; round < 20000; ++round) {
    std::string text(kSample);
    for (int i = 0; i <= round % 3; ++i) mutate(text, random);
    try {
      if (!is_consistent(parse(text))) FAIL(text);
      ++accepted;
    } catch (const ParseError& error) {
      if (error.line() == 0) FAIL(text);
    }
  }
  CHECK(accepted > 1000);
}

}  // namespace warpschool::ptx
