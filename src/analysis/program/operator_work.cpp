#include "analysis/program/operator_work.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "base/glob.h"
#include "base/ranges.h"
#include "base/text.h"
#include "model/arguments.h"

namespace ridge::analysis {
namespace {

using Work = std::optional<OperatorWork>;

const ElementType* type_named(const std::string& name, const ProgramDefinitions& definitions) {
  const auto found = std::ranges::find_if(definitions.types, [&](const ElementType& type) {
    return matches_any_glob(type.names, name);
  });
  return found == definitions.types.end() ? nullptr : &*found;
}

/// Aligns the sizes at their last axes, as broadcasting does.
void broadcast(Sizes& result, const Sizes& sizes) {
  if (sizes.size() > result.size()) result.insert(result.begin(), sizes.size() - result.size(), 1);
  std::transform(sizes.rbegin(), sizes.rend(), result.rbegin(), result.rbegin(),
                 [](int64_t a, int64_t b) { return a == 1 ? b : a; });
}

class WorkModel {
 public:
  WorkModel(const OperatorSite& site, const WorkDefinition& work,
            const ProgramDefinitions& definitions)
      : name_(site.name),
        arguments_(parse_arguments(site.arguments)),
        work_(work),
        definitions_(definitions) {}

  Work apply() const {
    switch (work_.kind) {
      case WorkKind::kMatmul:
        return matmul();
      case WorkKind::kAttention:
        return attention(false);
      case WorkKind::kAttentionBackward:
        return attention(true);
      case WorkKind::kConvolution:
        return convolution();
      case WorkKind::kConvolutionBackward:
        return convolution_backward();
      default:
        return one_pass();
    }
  }

 private:
  size_t at(const std::string& role) const { return static_cast<size_t>(work_.at.at(role)); }

  /// These give nothing for an argument that is not there, or is of another kind.
  Sizes sizes(size_t place) const {
    const bool is_tensor = place < arguments_.size() && arguments_[place].tensors.size() == 1;
    return is_tensor ? arguments_[place].tensors.front() : Sizes();
  }
  std::string value(size_t place) const {
    return place < arguments_.size() ? arguments_[place].value : "";
  }
  Sizes numbers(size_t place) const {
    const std::vector<Sizes> lists = parse_arguments(value(place)).front().tensors;
    return lists.empty() ? Sizes() : lists.front();
  }

  Tensor tensor(size_t place) const {
    return {element_count(sizes(place)), type_named(arguments_[place].type, definitions_)};
  }

  Work matmul() const {
    const size_t first = at("first");
    const Sizes a = sizes(first);
    const Sizes b = sizes(first + 1);
    if (a.size() < 2 || a.size() != b.size() || a.back() != b[b.size() - 2] || a.back() == 0) {
      return std::nullopt;
    }
    const double flops = 2 * element_count(a) * static_cast<double>(b.back());
    const Tensor product{flops / 2 / static_cast<double>(a.back()), tensor(first).type};
    return OperatorWork{flops, {tensor(first), tensor(first + 1)}, {product}};
  }

  /// Going forward takes two products, and going backward five. A causal mask skips a triangle.
  Work attention(bool is_backward) const {
    const size_t first = at("first");
    const Sizes query = sizes(first);
    const Sizes key = sizes(first + 1);
    const Sizes values = sizes(first + 2);
    const std::string causal = value(at("causal"));
    if (query.size() != 4 || key.size() != 4 || values.size() != 4 || causal.empty()) {
      return std::nullopt;
    }
    // A sliding window skips most of the scores.
    if (work_.at.contains("window") && to_integer(value(at("window"))) > 0) return std::nullopt;
    const size_t sequence = 3 - at("heads");
    const bool is_causal = causal != "False" && causal != "0";
    // Backends differ in the corner at which they align the mask of an oblong matrix.
    if (is_causal && query[sequence] != key[sequence]) return std::nullopt;
    const double rows = element_count({query[0], query[1], query[2]});
    const double scores = rows * static_cast<double>(key[sequence]) * (is_causal ? 0.5 : 1);
    const auto width = static_cast<double>(query[3]);
    const auto value_width = static_cast<double>(values[3]);
    const Tensor output{rows * value_width, tensor(first).type};
    std::vector inputs = {tensor(first), tensor(first + 1), tensor(first + 2)};
    if (!is_backward) return OperatorWork{2 * scores * (width + value_width), inputs, {output}};
    OperatorWork work{2 * scores * (3 * width + 2 * value_width), inputs, inputs};
    work.reads.insert(work.reads.end(), 2, output);
    return work;
  }

  /// Each element of the output takes one multiply-add for each weight of its channel.
  static double convolution_flops(double outputs, const Sizes& weight) {
    return 2 * outputs * element_count({weight.begin() + 1, weight.end()});
  }

  Work convolution() const {
    const Sizes input = sizes(0);
    const Sizes weight = sizes(1);
    const Sizes padding = numbers(at("padding"));
    const Sizes stride = numbers(at("padding") + 1);
    const Sizes dilation = numbers(at("padding") + 2);
    const size_t axes = padding.size();
    if (input.size() != axes + 2 || weight.size() != axes + 2 || stride.size() != axes ||
        dilation.size() != axes || axes == 0 || contains(stride, 0)) {
      return std::nullopt;
    }
    double outputs = element_count({input[0], weight[0]});
    for (size_t i = 0; i < axes; ++i) {
      const double reach =
          static_cast<double>(dilation[i]) * static_cast<double>(weight[i + 2] - 1);
      const double padded = static_cast<double>(input[i + 2]) + 2 * static_cast<double>(padding[i]);
      outputs *=
          std::max(0.0, std::floor((padded - reach - 1) / static_cast<double>(stride[i])) + 1);
    }
    return OperatorWork{
        convolution_flops(outputs, weight), {tensor(0), tensor(1)}, {{outputs, tensor(0).type}}};
  }

  /// The mask says whether the gradients of the input and of the weights are wanted.
  Work convolution_backward() const {
    const std::string mask = value(at("mask"));
    const std::vector<std::string_view> wanted = split(mask, ',');
    if (sizes(0).empty() || sizes(1).empty() || sizes(2).empty() || wanted.size() < 2 ||
        value(at("transposed")) != "False") {
      return std::nullopt;
    }
    OperatorWork work{.reads = {tensor(0)}};
    for (const size_t gradient : {0U, 1U}) {
      if (!wanted[gradient].ends_with("True")) continue;
      work.flops += convolution_flops(tensor(0).elements, sizes(2));
      work.reads.push_back(tensor(2 - gradient));
      work.writes.push_back(tensor(1 + gradient));
    }
    return work;
  }

  Work one_pass() const {
    OperatorWork work{.is_fusable = true};
    Sizes widest;
    Tensor result;
    for (const Argument& argument : arguments_) {
      const ElementType* type = type_named(argument.type, definitions_);
      for (const Sizes& own : argument.tensors) {
        work.reads.push_back({element_count(own), type});
        broadcast(widest, own);
        result.elements += element_count(own);
      }
      if (type != nullptr && (result.type == nullptr || type->bytes > result.type->bytes)) {
        result.type = type;
      }
    }
    if (work.reads.empty()) return std::nullopt;
    if (work_.kind != WorkKind::kConcatenate) result.elements = element_count(widest);
    if (name_.ends_with('_')) result = work.reads.front();
    work.is_in_place = name_.ends_with('_') && work_.kind != WorkKind::kOverwrite;
    if (work_.kind == WorkKind::kOverwrite) work.reads.erase(work.reads.begin());
    // The result of a reduction is small beside its input.
    if (work_.kind != WorkKind::kReduce) work.writes = {result};
    return work;
  }

  const std::string& name_;
  std::vector<Argument> arguments_;
  const WorkDefinition& work_;
  const ProgramDefinitions& definitions_;
};

template <class Size>
double sum_over(const OperatorWork& work, Size size) {
  double sum = 0;
  for (const auto* tensors : {&work.reads, &work.writes}) {
    for (const Tensor& tensor : *tensors) sum += std::invoke(size, tensor);
  }
  return sum;
}

}  // namespace

double Tensor::bytes() const {
  return type == nullptr ? kAbsent : elements * static_cast<double>(type->bytes);
}

double OperatorWork::bytes() const { return sum_over(*this, &Tensor::bytes); }

double OperatorWork::elements() const { return sum_over(*this, &Tensor::elements); }

Tensor OperatorWork::largest() const {
  Tensor found;
  for (const auto* tensors : {&reads, &writes}) {
    for (const Tensor& tensor : *tensors) {
      if (tensor.elements > found.elements) found = tensor;
    }
  }
  return found;
}

Work model_work(const OperatorSite& site, const std::string& family,
                const ProgramDefinitions& definitions) {
  const auto found = std::ranges::find_if(definitions.work, [&](const WorkDefinition& work) {
    return (work.families.empty() || contains(work.families, family)) &&
           matches_any_glob(work.operators, site.name);
  });
  if (found == definitions.work.end()) return std::nullopt;
  Work work = WorkModel(site, *found, definitions).apply();
  const bool overflows = work && (std::isinf(work->flops) || std::isinf(work->bytes()));
  return overflows ? std::nullopt : work;
}

std::string describe_shapes(const OperatorSite& site, const ProgramDefinitions& definitions) {
  constexpr size_t kMostTensors = 4;
  std::vector<std::string> shapes;
  std::vector<std::string> types;
  for (const Argument& argument : parse_arguments(site.arguments)) {
    for (const Sizes& sizes : argument.tensors) {
      shapes.push_back(fmt::to_string(fmt::join(sizes, "x")));
    }
    const ElementType* type = type_named(argument.type, definitions);
    const std::string& name = type == nullptr ? argument.type : type->name;
    if (!name.empty() && !contains(types, name)) types.push_back(name);
  }
  // Operands of one shape need it said only once.
  if (std::ranges::adjacent_find(shapes, std::not_equal_to()) == shapes.end()) {
    shapes.resize(std::min<size_t>(shapes.size(), 1));
  }
  return std::string(trim(list_some(shapes, kMostTensors) + ' ' + join(types, "/")));
}

}  // namespace ridge::analysis
