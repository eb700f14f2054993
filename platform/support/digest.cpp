#include "platform/support/digest.h"

#include <fmt/format.h>

#include <boost/uuid/detail/sha1.hpp>

namespace cvp {

std::string digest(std::string_view content) {
  boost::uuids::detail::sha1 sha1;
  sha1.process_bytes(content.data(), content.size());
  boost::uuids::detail::sha1::digest_type words;
  sha1.get_digest(words);
  return fmt::format("{:08x}", fmt::join(words, ""));
}

}  // namespace cvp
