#pragma once

#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>
#include <vector>

#include <mlr/core/attributes.hpp>
#include <mlr/core/function_ref.hpp>

// Expression trees with bounded stack use. `a + b + c + ...` nests through first arguments, up to a
// thousand levels deep, so those are followed by loops. Other arguments nest only as deeply as
// parentheses do, and are followed by recursion.
namespace mlr::detail {

template <class Node>
concept TreeNode = requires(Node& node) {
  { node.arguments.front() } -> std::convertible_to<Node&>;
};

/// A copy of `node` with no arguments. A public node type specialises this in place of the member.
template <class Node>
Node copy_without_arguments(const Node& node) {
  return node.copy_without_arguments();
}

/// The member `arguments` of a node: a vector that copies and destroys deep trees iteratively.
template <class Node>
class Subtrees : public std::vector<Node> {
 public:
  using std::vector<Node>::vector;

  Subtrees() = default;
  Subtrees(Subtrees&&) noexcept = default;
  Subtrees& operator=(Subtrees&& other) noexcept {
    Subtrees(std::move(other)).swap(*this);
    return *this;
  }

  Subtrees(const Subtrees& other) : Subtrees() {
    if (!other.empty()) copy_from(other);
  }

  Subtrees& operator=(const Subtrees& other) {
    Subtrees(other).swap(*this);
    return *this;
  }

  ~Subtrees() {
    if (this->capacity() > 0) release();
  }

 private:
  void copy_from(const Subtrees& source);
  void release() noexcept;
};

template <class Node>
MLR_COLD void Subtrees<Node>::copy_from(const Subtrees& source) {
  Subtrees* to = this;
  for (const Subtrees* from = &source; !from->empty(); from = &from->front().arguments) {
    std::vector<Node>(from->size()).swap(*to);
    for (std::size_t i = 0; i < from->size(); ++i) {
      (*to)[i] = copy_without_arguments((*from)[i]);
      if (i > 0) (*to)[i].arguments.copy_from((*from)[i].arguments);
    }
    to = &to->front().arguments;
  }
}

template <class Node>
MLR_NOINLINE void Subtrees<Node>::release() noexcept {
  while (this->capacity() > 0) {
    std::vector<Node> level;
    level.swap(*this);
    if (!level.empty()) this->swap(level.front().arguments);
  }
}

/// True for a node whose arguments a traversal skips. A null predicate skips none.
template <class Node>
using LeafTest = bool (*)(const std::remove_const_t<Node>&);

template <TreeNode Node>
MLR_NOINLINE void visit_in_postorder(const Node& root, FunctionRef<void(const Node&)> visit,
                                     LeafTest<Node> is_leaf) {
  // All node types use one instantiation of std::vector.
  std::vector<const void*> ancestors;
  const Node* node = &root;
  for (; !node->arguments.empty() && (is_leaf == nullptr || !is_leaf(*node));
       node = &node->arguments.front())
    ancestors.push_back(node);
  visit(*node);
  for (; !ancestors.empty(); ancestors.pop_back()) {
    node = static_cast<const Node*>(ancestors.back());
    for (std::size_t i = 1; i < node->arguments.size(); ++i)
      visit_in_postorder(node->arguments[i], visit, is_leaf);
    visit(*node);
  }
}

/// Visits the nodes in postorder, from left to right. `visit` may replace the node that it is
/// given.
template <TreeNode Node, std::invocable<Node&> Visit>
void for_each_node(Node& root, Visit visit, LeafTest<Node> is_leaf = nullptr) {
  visit_in_postorder<std::remove_const_t<Node>>(
      root, [&](const Node& node) { visit(const_cast<Node&>(node)); }, is_leaf);
}

template <TreeNode Node, std::predicate<const Node&> Predicate>
bool has_node(const Node& root, Predicate predicate, LeafTest<Node> is_leaf = nullptr) {
  bool found = false;
  for_each_node(root, [&](const Node& node) { found = found || predicate(node); }, is_leaf);
  return found;
}

}  // namespace mlr::detail
