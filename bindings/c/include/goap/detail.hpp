// Calling goap.h, being called back by it, and owning its handles.
#ifndef GOAP_DETAIL_HPP
#define GOAP_DETAIL_HPP

#include "error.hpp"

#include <cstddef>
#include <cstdint>
#include <exception>
#include <string>
#include <utility>
#include <vector>

namespace goap::detail {

inline void check(GoapResult result) {
    if (result != GOAP_RESULT_OK) {
        throw Error(result);
    }
}

/// Calls a function whose last parameter is its result.
template <class T, class Function, class... Args>
T result(Function function, Args... args) {
    T out{};
    check(function(args..., &out));
    return out;
}

template <class Function, class... Args>
std::string text(Function function, Args... args) {
    return result<const char *>(function, args...);
}

/// Fills a vector from a function that gives a list, reusing the vector's memory.
template <class T, class Function, class... Args>
void fill(std::vector<T> &items, Function function, Args... args) {
    std::size_t count = items.empty() ? 8 : items.size();
    do {
        items.resize(count);
        check(function(args..., items.data(), items.size(), &count));
    } while (count > items.size());
    items.resize(count);
}

template <class T, class Function, class... Args>
std::vector<T> list(Function function, Args... args) {
    std::vector<T> items;
    fill(items, function, args...);
    return items;
}

/// A list whose items are each wrapped as `Wrapper{context..., item}`.
template <class Wrapper, class T, class... Context>
std::vector<Wrapper> wrap(const std::vector<T> &items, Context... context) {
    std::vector<Wrapper> wrapped;
    wrapped.reserve(items.size());
    for (const T &item : items) {
        wrapped.push_back(Wrapper{context..., item});
    }
    return wrapped;
}

/// Runs the game's code in a callback, which no exception may leave.
template <class Body>
std::uint32_t guard(const Body &body) noexcept {
    try {
        body();
        return GOAP_RESULT_OK;
    } catch (const std::exception &error) {
        return goap_fail(error.what());
    } catch (...) {
        return goap_fail("it threw something that is not a std::exception");
    }
}

template <class Code>
void release(void *code) noexcept {
    delete static_cast<Code *>(code);
}

class Owner {
public:
    explicit Owner(GoapHandle handle) noexcept : owned_(handle) {}
    Owner(Owner &&other) noexcept : owned_(std::exchange(other.owned_, 0)) {}
    Owner &operator=(Owner &&other) noexcept {
        goap_free(std::exchange(owned_, std::exchange(other.owned_, 0)));
        return *this;
    }
    ~Owner() { goap_free(owned_); }

    /// For calls of goap.h.
    GoapHandle handle() const noexcept { return owned_; }

private:
    GoapHandle owned_;
};

template <class T>
struct Exactly {
    using Type = T;
};

} // namespace goap::detail

#endif
