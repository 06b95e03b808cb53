// Calling into a plugin, so that its failures carry its name.
#pragma once

#include <hgl/component.hpp>
#include <new>
#include <stdexcept>

namespace hgl {

/// A component broke its contract or threw.
class ComponentFault : public std::runtime_error {
 public:
  ComponentFault(const std::string& type, const std::string& cause)
      : std::runtime_error("the plugin component '" + type + "' " + cause) {}
};

template <class Call>
auto guarded(const std::string& type, Call&& call) {
  try {
    return call();
  } catch (const InputError&) {
    throw;
  } catch (const Cancelled&) {
    throw;
  } catch (const ComponentFault&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    throw ComponentFault(type, std::string("failed: ") + error.what());
  } catch (...) {
    throw ComponentFault(type, "failed with an exception of unknown type");
  }
}

}  // namespace hgl
