// The exception that a failed call becomes.
#ifndef GOAP_ERROR_HPP
#define GOAP_ERROR_HPP

#include "../goap.h"

#include <cstdint>
#include <stdexcept>
#include <string>

namespace goap {

/// What every call throws if it fails.
class Error : public std::runtime_error {
public:
    /// The thread's latest failure.
    explicit Error(GoapResult result)
        : std::runtime_error(goap_error_message()), code(result), file(goap_error_file()),
          line(goap_error_line()), column(goap_error_column()) {}
    Error(GoapResult result, const char *message) : std::runtime_error(message), code(result) {}

    GoapResult code;
    /// The domain file that has the mistake. It is empty for other errors.
    std::string file;
    /// Where the mistake is, from 1. They are 0 for other errors.
    std::uint32_t line = 0, column = 0;
};

} // namespace goap

#endif
