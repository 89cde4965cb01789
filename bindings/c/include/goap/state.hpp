// Reading and writing facts.
#ifndef GOAP_STATE_HPP
#define GOAP_STATE_HPP

#include "value.hpp"

#include <optional>
#include <string>
#include <vector>

namespace goap {

/// What an agent remembers of an observed fact.
template <class T>
struct Belief {
    T value;
    double seen_at;
};

/// The facts of a world, a crowd, an agent or a callback's scope. It owns nothing, and throws once
/// what it refers to is gone. Where a call takes an object and a fact, pass `{}` for a variable.
class State {
public:
    explicit State(GoapState state, GoapAgent agent = 0) noexcept : state_(state), agent_(agent) {}

    template <class T>
    T get(Fact<T> variable) const {
        return get(Object{}, variable);
    }
    template <class T>
    T get(Object object, Fact<T> field) const {
        return value(object, field.name).template as<T>();
    }
    /// A field of any kind, or a variable if the object is `none`.
    Value value(Object object, Name name) const {
        return detail::result<GoapValue>(goap_get, state_, agent_, object.id, name.id);
    }

    template <class T>
    void set(Fact<T> variable, typename detail::Exactly<T>::Type to) const {
        set_value(Object{}, variable.name, to);
    }
    template <class T>
    void set(Object object, Fact<T> field, typename detail::Exactly<T>::Type to) const {
        set_value(object, field.name, to);
    }
    void set_value(Object object, Name name, const Value &to) const {
        detail::check(goap_set(state_, agent_, object.id, name.id, &to));
    }
    /// Sets a fact from text such as `pump.fixed=true`.
    void set_from_text(const std::string &setting) const {
        detail::check(goap_set_from_text(state_, agent_, setting.c_str()));
    }

    template <class T>
    void believe(Object object, Fact<T> fact, typename detail::Exactly<T>::Type belief) const {
        const Value believed(belief);
        detail::check(goap_believe(state_, agent_, object.id, fact.name.id, &believed));
    }
    template <class T>
    void forget(Object object, Fact<T> fact) const {
        detail::check(goap_forget(state_, agent_, object.id, fact.name.id));
    }

    template <class T>
    void observe(Object object, Fact<T> fact) const {
        detail::check(goap_observe(state_, agent_, object.id, fact.name.id));
    }
    template <class T>
    std::optional<Belief<T>> belief(Object object, Fact<T> fact) const {
        const auto it =
            detail::result<GoapBelief>(goap_get_belief, state_, agent_, object.id, fact.name.id);
        if (it.value.kind == GOAP_KIND_NOTHING) {
            return std::nullopt;
        }
        return Belief<T>{Value(it.value).as<T>(), it.seen_at};
    }

    std::vector<Object> members(Object object, Name set) const {
        const auto ids =
            detail::list<GoapObject>(goap_get_members, state_, agent_, object.id, set.id);
        return detail::wrap<Object>(ids);
    }
    void set_members(Object object, Name set, const std::vector<Object> &to) const {
        const auto ids = detail::ids_of(to);
        detail::check(goap_set_members(state_, agent_, object.id, set.id, ids.data(), ids.size()));
    }

    double now() const { return detail::result<double>(goap_now, state_); }
    void set_now(double time) const { detail::check(goap_set_now(state_, time)); }

    /// Adds an object, which gets a label if it is given no name.
    Object add_object(Name type, const char *name = nullptr) const {
        return {detail::result<GoapObject>(goap_object_add, state_, type.id, name)};
    }
    void remove_object(Object object) const {
        detail::check(goap_object_remove(state_, object.id));
    }
    Object find_object(const std::string &name) const {
        return {detail::result<GoapObject>(goap_object_find, state_, name.c_str())};
    }
    std::string name_of(Object object) const {
        return detail::text(goap_object_name, state_, object.id);
    }
    Name type_of(Object object) const {
        return detail::result<GoapName>(goap_object_type, state_, object.id);
    }
    std::vector<Object> objects(Name type = {}) const {
        const auto ids = detail::list<GoapObject>(goap_objects, state_, type.id);
        return detail::wrap<Object>(ids);
    }

    /// For calls of goap.h.
    GoapState state() const noexcept { return state_; }
    /// The agent whose facts these are, or 0.
    GoapAgent agent() const noexcept { return agent_; }

private:
    GoapState state_;
    GoapAgent agent_;
};

} // namespace goap

#endif
