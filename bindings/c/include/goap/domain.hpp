// Loading domains, with the functions and files that the game supplies.
#ifndef GOAP_DOMAIN_HPP
#define GOAP_DOMAIN_HPP

#include "state.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace goap {

/// What a function is given: the facts that it declares it reads, and its arguments.
class Call : public State {
public:
    Call(GoapScope scope, const GoapValue *args, std::size_t count) noexcept
        : State(scope), args_(args), count_(count) {}

    Value arg(std::size_t position) const {
        if (position >= count_) {
            throw Error(GOAP_RESULT_BAD_ARGUMENT, "the function has no such argument");
        }
        return args_[position];
    }
    std::vector<Object> arg_members(std::uint32_t position) const {
        const auto ids = detail::list<GoapObject>(goap_call_arg_members, state(), position);
        return detail::wrap<Object>(ids);
    }
    /// What a function returns if its result is a set.
    Value result_set(const std::vector<Object> &members) const {
        const auto ids = detail::ids_of(members);
        return detail::result<GoapValue>(goap_call_result_set, state(), ids.data(), ids.size());
    }

private:
    const GoapValue *args_;
    std::size_t count_;
};

/// What the game supplies to domain files.
class Loader : public detail::Owner {
public:
    using Function = std::function<Value(const Call &)>;
    using Supplier = std::function<std::vector<Object>(const State &, std::size_t wanted)>;

    Loader() : Owner(detail::result<GoapLoader>(goap_loader_new)) {}

    Loader &file(const std::string &name, std::string_view contents) {
        detail::check(
            goap_loader_add_file(handle(), name.c_str(), contents.data(), contents.size()));
        return *this;
    }
    Loader &function(Name name, Function code) {
        auto call = [](void *user, GoapScope scope, const GoapValue *args, std::size_t count,
                       GoapValue *result) {
            return detail::guard(
                [&] { *result = (*static_cast<Function *>(user))(Call(scope, args, count)); });
        };
        detail::check(goap_loader_add_function(
            handle(), name.id, call, new Function(std::move(code)), detail::release<Function>));
        return *this;
    }
    Loader &candidates(Name type, std::uint32_t count, std::uint32_t up_to, Supplier code) {
        auto call = [](void *user, GoapScope scope, GoapObject *objects, std::size_t wanted,
                       std::size_t *given) {
            return detail::guard([&] {
                const auto found = (*static_cast<Supplier *>(user))(State(scope), wanted);
                for (*given = 0; *given < wanted && *given < found.size(); ++*given) {
                    objects[*given] = found[*given].id;
                }
            });
        };
        detail::check(goap_loader_add_candidates(handle(), type.id, count, up_to, call,
                                                 new Supplier(std::move(code)),
                                                 detail::release<Supplier>));
        return *this;
    }
};

/// The variables, types, actions and goals of a domain file. It never changes.
class Domain : public detail::Owner {
public:
    static Domain open(const std::string &path, const Loader &loader = {}) {
        return Domain(detail::result<GoapDomain>(goap_domain_open, loader.handle(), path.c_str()));
    }
    static Domain parse(const std::string &name, std::string_view contents,
                        const Loader &loader = {}) {
        return Domain(detail::result<GoapDomain>(goap_domain_parse, loader.handle(), name.c_str(),
                                                 contents.data(), contents.size()));
    }

    std::vector<Name> names(GoapDeclared declared) const {
        return detail::wrap<Name>(detail::list<GoapName>(goap_domain_names, handle(), declared));
    }
    std::vector<std::string> files() const {
        const std::string lines = detail::text(goap_domain_files, handle());
        std::vector<std::string> found;
        for (std::size_t start = 0; start < lines.size(); start += found.back().size() + 1) {
            found.push_back(lines.substr(start, lines.find('\n', start) - start));
        }
        return found;
    }
    std::string check() const { return detail::text(goap_domain_check, handle()); }

private:
    explicit Domain(GoapDomain domain) noexcept : Owner(domain) {}
};

} // namespace goap

#endif
