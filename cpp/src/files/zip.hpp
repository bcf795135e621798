// Reads a ZIP archive whose entries are stored without compression, as those of a model are.
//
// A general library would bring zlib into every program that links the core.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace uncrease::detail {

/// Each entry's bytes by its name. They point into the archive.
using Entries = std::map<std::string, std::string_view, std::less<>>;

/// Lists the entries, and verifies the checksum of each.
Entries zip_entries(std::string_view archive);

std::uint32_t crc32(std::string_view bytes);

}  // namespace uncrease::detail
