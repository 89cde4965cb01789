// Names, objects and values.
#ifndef GOAP_VALUE_HPP
#define GOAP_VALUE_HPP

#include "detail.hpp"

#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

namespace goap {

/// The name of a variable, field, type, action, goal, outcome or symbol. Making one looks its text
/// up, so keep those that are used every frame.
struct Name {
    Name() = default;
    Name(GoapName number) noexcept : id(number) {}
    Name(const char *text) : id(goap_name(text)) {
        detail::check(id != 0 ? GOAP_RESULT_OK : GOAP_RESULT_BAD_ARGUMENT);
    }
    Name(const std::string &text) : Name(text.c_str()) {}

    const char *text() const noexcept { return goap_name_text(id); }
    explicit operator bool() const noexcept { return id != 0; }
    friend bool operator==(Name a, Name b) noexcept { return a.id == b.id; }
    friend bool operator!=(Name a, Name b) noexcept { return a.id != b.id; }

    GoapName id = 0;
};

/// An object of a world or crowd. The default is `none`.
struct Object {
    /// A small number that no other live object of its world has.
    std::uint32_t index() const noexcept { return static_cast<std::uint32_t>(id); }
    explicit operator bool() const noexcept { return id != 0; }
    friend bool operator==(Object a, Object b) noexcept { return a.id == b.id; }
    friend bool operator!=(Object a, Object b) noexcept { return a.id != b.id; }

    GoapObject id = 0;
};

namespace detail {

inline std::vector<GoapObject> ids_of(const std::vector<Object> &objects) {
    std::vector<GoapObject> ids;
    ids.reserve(objects.size());
    for (const Object object : objects) {
        ids.push_back(object.id);
    }
    return ids;
}

} // namespace detail

using Point = GoapPoint;

/// A value of any kind. The default is nothing, which a function returns where it has no answer.
class Value : public GoapValue {
public:
    Value() noexcept : GoapValue{} {}
    Value(const GoapValue &value) noexcept : GoapValue(value) {}
    Value(Name symbol) noexcept : Value(GOAP_KIND_SYMBOL) { data.symbol = symbol.id; }
    Value(const char *symbol) : Value(Name(symbol)) {}
    Value(Point position) noexcept : Value(GOAP_KIND_POSITION) { data.position = position; }
    Value(Object object) noexcept : Value(GOAP_KIND_OBJECT) { data.object = object.id; }

    template <class T, std::enable_if_t<std::is_arithmetic_v<T>, int> = 0>
    Value(T number) noexcept : Value() {
        if constexpr (std::is_floating_point_v<T>) {
            kind = GOAP_KIND_FLOAT;
            data.number = static_cast<double>(number);
        } else {
            kind = std::is_same_v<T, bool> ? GOAP_KIND_BOOL : GOAP_KIND_INT;
            data.integer = static_cast<std::int64_t>(number);
        }
    }

    template <class T>
    Value(const std::optional<T> &value) : Value(value ? Value(*value) : Value()) {}

    /// As a `bool`, a signed integer, a `float` or `double`, or a `Name`, `Point` or `Object`.
    template <class T>
    T as() const {
        if constexpr (std::is_same_v<T, bool>) {
            return expect(GOAP_KIND_BOOL, "the value is not a boolean").integer != 0;
        } else if constexpr (std::is_integral_v<T> && std::is_signed_v<T>) {
            const std::int64_t whole = expect(GOAP_KIND_INT, "the value is not an integer").integer;
            if (static_cast<T>(whole) != whole) {
                throw Error(GOAP_RESULT_INVALID_VALUE, "the integer does not fit its type");
            }
            return static_cast<T>(whole);
        } else if constexpr (std::is_floating_point_v<T>) {
            return kind == GOAP_KIND_INT
                       ? static_cast<T>(data.integer)
                       : static_cast<T>(
                             expect(GOAP_KIND_FLOAT, "the value is not a number").number);
        } else if constexpr (std::is_same_v<T, Name>) {
            return expect(GOAP_KIND_SYMBOL, "the value is not a symbol").symbol;
        } else if constexpr (std::is_same_v<T, Point>) {
            return expect(GOAP_KIND_POSITION, "the value is not a position").position;
        } else {
            static_assert(std::is_same_v<T, Object>,
                          "a value is a bool, signed integer, float, Name, Point or Object");
            return Object{expect(GOAP_KIND_OBJECT, "the value is not an object").object};
        }
    }

private:
    explicit Value(GoapKind of) noexcept : Value() { kind = of; }

    const GoapData &expect(GoapKind wanted, const char *otherwise) const {
        if (kind != wanted) {
            throw Error(GOAP_RESULT_TYPE_MISMATCH, otherwise);
        }
        return data;
    }
};

/// A variable or field that holds a `T`, which is one of the types of `Value::as`.
template <class T>
struct Fact {
    Name name;
};

} // namespace goap

#endif
