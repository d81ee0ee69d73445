#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace pixvet {

std::string lower_case(std::string_view text);
std::string_view trim(std::string_view text);

/// A text file's bytes in UTF-8, without a byte-order mark. One that has UTF-16's, as PowerShell writes, is
/// converted.
std::string text_of_file(std::string_view bytes);

/// As in C: an ASCII letter or '_', then these or digits.
bool is_identifier(std::string_view text);

/// The trimmed pieces between any of the `separators`; never none.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);

/// "a", "a or b", "a, b or c".
std::string join_words(const std::vector<std::string>& words, std::string_view conjunction);

/// "1 page", "2 pages".
std::string counted(std::size_t count, std::string_view noun);

std::string replace_all(std::string text, std::string_view from, std::string_view to);

/// One word of a POSIX shell's command, quoted if it needs it. A path also cannot be taken for a flag.
std::string for_shell(std::string_view word);
std::string path_for_shell(const std::string& path);

/// The candidate that `word` is most likely a slip for, if any is near.
std::optional<std::string> closest(std::string_view word, const std::vector<std::string>& candidates);

/// "did you mean 'x'?" if a candidate is near, else "the PLURAL are a, b and c".
std::string suggest(std::string_view word, const std::vector<std::string>& candidates,
                    std::string_view plural);

/// The decimal number that is the whole of `text`, in any locale; nothing if it is not one or does not fit.
template <class T>
std::optional<T> parse_number(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    T value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
    return value;
}

/// What to print before a caret so that it stands under byte `offset` of `line`: tabs stay tabs, and a
/// UTF-8 character takes one column.
std::string indent_to(std::string_view line, std::size_t offset);

}  // namespace pixvet
