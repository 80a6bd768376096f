#pragma once

#include <memory>
#include <string>
#include <vector>

namespace plumbline::backend {

/// How the system's C++ compiler (`$PLUMBLINE_CXX`, else `c++`) is to turn one source text into a shared object.
struct Recipe {
  std::string source;
  std::vector<std::string> compile_flags;  ///< Beyond those that any shared object needs.
  std::vector<std::string> link_flags;
};

/// The first line of the compiler's `--version`. Throws `Unavailable` if there is no compiler.
[[nodiscard]] std::string host_compiler_version();
[[nodiscard]] bool host_compiler_is_gcc();

/// Generated code, loaded into this process.
class SharedObject {
 public:
  /// Compiles `recipe`, unless the compile cache has it, and loads it. Throws `Unavailable` or `Refused`.
  explicit SharedObject(const Recipe& recipe);

  /// The address of an `extern "C"` symbol. Throws `Refused` if there is none.
  [[nodiscard]] void* symbol(const std::string& name) const;

  /// The bytes of the file that was loaded.
  [[nodiscard]] const std::string& image() const { return *image_; }

 private:
  std::shared_ptr<std::string> image_ = std::make_shared<std::string>();
  std::shared_ptr<void> handle_;
};

}  // namespace plumbline::backend
