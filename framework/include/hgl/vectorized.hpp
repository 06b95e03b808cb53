// Inner loops on the processor's best vector unit, chosen at run time:
//
//     hgl::vectorized([&] {
//       for (std::size_t i = 0; i < count; ++i) {
//         y[i] += a * x[i];
//       }
//     });
#pragma once

#include <hgl/api.hpp>

namespace hgl {

/// Whether the processor has AVX2 and FMA, and the portable code has not been asked for.
HGL_API bool has_wide_vectors();
/// Lets a test run, in the whole process, the code that other processors get.
HGL_API void force_portable_code(bool forced);

#ifdef __x86_64__
namespace detail {

/// Without FMA, which would round differently.
template <class Body>
[[gnu::target("avx2"), gnu::flatten]] void run_with_avx2(const Body& body) {
  body();
}

}  // namespace detail
#endif

/// Runs body(), compiled with all that it calls for the best vector unit. The compiler keeps the
/// order of every sum, so the bits are the same on any unit. Call it inside a parallel loop.
template <class Body>
void vectorized(const Body& body) {
#ifdef __x86_64__
  if (has_wide_vectors()) {
    detail::run_with_avx2(body);
    return;
  }
#endif
  body();
}

}  // namespace hgl
