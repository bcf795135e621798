#include "files/zip.hpp"

#include <array>

#include "files/bytes.hpp"
#include "numeric/checks.hpp"

namespace uncrease::detail {
namespace {

// The signatures and the offsets below are those of PKWARE's APPNOTE, section 4.3.
constexpr std::string_view kEntry = "PK\3\4";
constexpr std::string_view kListed = "PK\1\2";
constexpr std::string_view kEnd = "PK\5\6";
constexpr std::string_view kLongEndLocator = "PK\6\7";
constexpr std::uint64_t kInExtraField = 0xFFFFFFFF;  // marks a number that needs more than 32 bits

struct Directory {
  std::uint64_t count;
  std::uint64_t start;
};

Directory find_directory(std::string_view archive) {
  const std::size_t end = archive.rfind(kEnd);
  if (end == std::string_view::npos || end + 22 + number_at(archive, end + 20, 2) != archive.size())
    refuse("it is not a ZIP archive, or is truncated");
  if (end < 20 || slice(archive, end - 20, 4) != kLongEndLocator)
    return {number_at(archive, end + 10, 2), number_at(archive, end + 16, 4)};
  const std::string_view record = slice(archive, number_at(archive, end - 12, 8), 56);
  return {number_at(record, 32, 8), number_at(record, 48, 8)};
}

// Replaces each of an entry's size, packed size and offset that stands in its extra field.
void read_long_numbers(std::string_view extra, std::array<std::uint64_t, 3>& numbers) {
  for (std::uint64_t at = 0; at < extra.size(); at += 4 + number_at(extra, at + 2, 2)) {
    if (number_at(extra, at, 2) != 1) continue;
    std::uint64_t next = at + 4;
    for (std::uint64_t& number : numbers) {
      if (number != kInExtraField) continue;
      number = number_at(extra, next, 8);
      next += 8;
    }
  }
}

}  // namespace

std::uint32_t crc32(std::string_view bytes) {
  static constexpr auto kTable = [] {
    std::array<std::uint32_t, 256> table{};
    for (std::uint32_t byte = 0; byte < 256; ++byte) {
      table[byte] = byte;
      for (int bit = 0; bit < 8; ++bit)
        table[byte] = (table[byte] >> 1U) ^ ((table[byte] & 1U) * 0xEDB88320U);
    }
    return table;
  }();
  std::uint32_t sum = 0xFFFFFFFFU;
  for (const char byte : bytes)
    sum = kTable[(sum ^ static_cast<unsigned char>(byte)) & 0xFFU] ^ (sum >> 8U);
  return ~sum;
}

Entries zip_entries(std::string_view archive) {
  auto [count, at] = find_directory(archive);
  Entries entries;
  std::uint64_t total = 0;
  for (; count > 0; --count) {
    const std::string_view listed = slice(archive, at, 46);
    const std::string_view name = slice(archive, at + 46, number_at(listed, 28, 2));
    const std::string_view extra = slice(archive, at + 46 + name.size(), number_at(listed, 30, 2));
    at += 46 + name.size() + extra.size() + number_at(listed, 32, 2);
    std::array numbers{number_at(listed, 24, 4), number_at(listed, 20, 4),
                       number_at(listed, 42, 4)};
    read_long_numbers(extra, numbers);
    const auto [size, packed_size, offset] = numbers;

    const std::string_view own = slice(archive, offset, 30);
    if (listed.substr(0, 4) != kListed || own.substr(0, 4) != kEntry ||
        slice(archive, offset + 30, number_at(own, 26, 2)) != name)
      refuse("its directory does not match its entries");
    if (number_at(listed, 10, 2) != 0 || packed_size != size)
      refuse("an entry is compressed; load it in Python, and save it again");
    const auto bytes = slice(archive, offset + 30 + name.size() + number_at(own, 28, 2), size);
    total += size;
    if (total > archive.size() || !entries.emplace(name, bytes).second)
      refuse("its entries overlap");
    if (crc32(bytes) != number_at(listed, 16, 4)) refuse("the checksum of ", name, " is wrong");
  }
  return entries;
}

}  // namespace uncrease::detail
