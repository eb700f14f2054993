// What every variant must do. CTest runs this once for each entry of the catalogue. Model and RTL
// are in lockstep throughout, so each test also holds their registers, cycles and bytes equal.
#include <catch2/catch.hpp>
#include <cstdlib>

#include "platform/support/text.h"
#include "tests/models/bench.h"

using namespace cvp;
using namespace cvp::test;

namespace {

// CVP_SEEDS asks for a longer run.
uint32_t seeds(uint32_t standard) {
  const char* text = std::getenv("CVP_SEEDS");
  return text != nullptr ? parse_number("CVP_SEEDS", text) : standard;
}

MemoryTiming timing_for(uint32_t seed) {
  Random random(seed);
  if (seed % 3 == 0) return {};
  return {between(random, 0, 1U << random() % 6), between(random, 1, 1U << random() % 4)};
}

// A job that is often well formed, and otherwise wrong in one way or several.
Job random_job(Bench& bench, uint32_t stream) {
  Random& random = bench.random;
  const Implementation& variant = bench.variant;
  const auto rarely = [&] { return random() % 12 == 0; };
  const Message message = random_message(random, variant, between(random, 0, 1U << random() % 11));

  Job job;
  const bool keyed =
      (bench.shell->peek(stream_register(stream, reg::kStatus)) & reg::kStatusKeyedMask) != 0;
  do {
    job.command = random() % (keyed || rarely() ? 32 : 8);
  } while (!variant.has_opcode(job.command) && random() % 200 != 0);

  switch (job.command) {
    case reg::kOpcodeKey:
      job.param = message.rounds, job.in_length = message.key.size();
      break;
    case reg::kOpcodeIv:
      job.param = 8 * message.result_bytes, job.in_length = message.iv.size();
      break;
    case reg::kOpcodeLoadState:
      job.in_length = variant.shell.state_bytes;
      break;
    case reg::kOpcodeSaveState:
      job.out_length = variant.shell.state_bytes;
      break;
    case reg::kOpcodeFinish:
      job.param = job.out_length = between(random, 1, 16);
      break;
    default:
      job.in_length = job.is_data() ? message.input.size() : 0;
  }
  if (job.in_length != 0 && job.may_output()) job.out_length = job.in_length;
  if (rarely()) job.in_length = between(random, 0, 1U << random() % 10);
  if (rarely()) job.out_length = between(random, 0, 1U << random() % 10);
  if (rarely()) job.param = random() >> random() % 32;
  if (random() % 4 == 0) job.command |= reg::kCommandPioMask;
  for (uint32_t* address : {&job.source, &job.destination}) {
    const uint32_t anywhere =
        random() % 2 == 0 ? TestMemory::kBase + TestMemory::kBytes - 9 : random();
    *address = random() % 40 == 0 ? anywhere : TestMemory::kBase + between(random, 0, 4095);
  }
  return job;
}

// Does what a driver would, and at times what none should. Returns whether a job was started.
bool random_access(Bench& bench) {
  Random& random = bench.random;
  Shell& shell = *bench.shell;
  const uint32_t stream = random() % bench.variant.shell.streams;
  const uint32_t status = shell.read(stream_register(stream, reg::kStatus));
  const uint32_t choice = random() % 400;
  if (choice == 0) {
    shell.reset();
  } else if (choice < 6) {
    shell.write(reg::kAbort, random());
  } else if (choice < 16) {
    // Small values, so that a length written by chance does not make the test long.
    shell.write(4 * between(random, 0, 0x7f), random() % 0x200);
  } else if (choice < 60) {
    shell.read(4 * between(random, 0, random() % 2 == 0 ? 0x7f : 0xb));
  } else if ((shell.busy() >> stream & 1) == 0) {
    bench.program(stream, random_job(bench, stream));
    shell.write(reg::kStart, 1U << stream | (random() % 16 == 0 ? random() : 0));
    if (random() % 12 == 0) {
      bench.wait(between(random, 0, 1U << random() % 8));
      shell.write(reg::kAbort, 1U << stream);
    }
    return true;
  } else if ((status & reg::kStatusPendingMask) != 0) {
    for (uint32_t n =
             between(random, 0, (status & reg::kStatusInRoomMask) >> reg::kStatusInRoomShift);
         n != 0; --n) {
      shell.write(stream_register(stream, reg::kDataIn), random());
    }
    for (uint32_t n = between(random, 0, status >> reg::kStatusOutLevelShift); n != 0; --n) {
      shell.read(stream_register(stream, reg::kDataOut));
    }
    bench.wait(between(random, 0, 1U << random() % 7));
  } else {
    bench.wait(between(random, 0, 1U << random() % 11));
  }
  return false;
}

// The slope of DATA_CYCLES against the length of each stream's job.
double cycles_a_byte(const Implementation& variant, unsigned streams) {
  constexpr uint32_t kShort = 1024;
  constexpr uint32_t kLong = 9216;
  Bench bench(variant);
  Message message = random_message(bench.random, variant, 0);
  if (variant.rounds) message.rounds = variant.rounds->standard;
  if (variant.whole_blocks_without_iv) message.iv.clear();
  const auto measure = [&](uint32_t length) {
    bench.run(std::vector<Script>(streams, bench.setup_script(message)));
    bench.memory.write(TestMemory::kBase, random_bytes(bench.random, length));
    for (unsigned n = 0; n < streams; ++n) {
      bench.program(n, {reg::kOpcodeEncrypt, 0, TestMemory::kBase, length,
                        TestMemory::kBase + (n + 1) * kLong, length});
    }
    const uint32_t before = bench.shell->read(reg::kDataCycles);
    bench.shell->write(reg::kStart, (1U << streams) - 1);
    bench.wait_until_idle();
    return bench.shell->read(reg::kDataCycles) - before;
  };
  return static_cast<double>(measure(kLong) - measure(kShort)) / (kLong - kShort);
}

}  // namespace

TEST_CASE("known answers hold on every stream, by DMA and by programmed I/O") {
  Bench bench(implementation_under_test());
  const std::vector<KnownAnswer> answers = known_answers(bench.variant);
  REQUIRE_FALSE(answers.empty());
  const bool pio = GENERATE(false, true);
  for (const KnownAnswer& answer : answers) {
    INFO(answer.source << ", key " << to_hex(answer.message.key));
    for (Bytes output : bench.run(std::vector(bench.variant.shell.streams, answer.message), pio)) {
      if (answer.message.operation == "hash") output.resize(answer.output.size());
      CHECK(to_hex(output) == to_hex(answer.output));
    }
  }
}

TEST_CASE("random messages in split jobs agree with Crypto++, and decrypt again") {
  const Implementation variant = implementation_under_test();
  for (uint32_t seed = 0; seed < seeds(36); ++seed) {
    CAPTURE(seed);
    Bench bench(variant, timing_for(seed), seed);
    std::vector<Message> messages;
    for (unsigned n = between(bench.random, 1, variant.shell.streams); n != 0; --n) {
      // Every length around the first few words, then longer ones.
      const uint32_t length = seed < 18 ? seed : between(bench.random, 0, 64U << seed % 8);
      messages.push_back(random_message(bench.random, variant, length));
    }
    const std::vector<Bytes> ciphertexts = bench.run(messages, seed % 4 == 1);

    std::vector<Message> returned = messages;
    for (size_t n = 0; n < messages.size(); ++n) {
      if (const auto expected = reference_encryption(variant.cipher, messages[n])) {
        REQUIRE(to_hex(ciphertexts[n]) == to_hex(*expected));
      }
      returned[n].operation = "decrypt";
      returned[n].input = ciphertexts[n];
      returned[n].input.resize(messages[n].input.size());
    }
    const std::vector<Bytes> plaintexts = bench.run(returned, seed % 4 == 2);
    for (size_t n = 0; n < messages.size(); ++n) {
      Bytes expected = messages[n].input;
      expected.insert(expected.end(), ciphertexts[n].end() - messages[n].result_bytes,
                      ciphertexts[n].end());
      REQUIRE(to_hex(plaintexts[n]) == to_hex(expected));
    }
  }
}

TEST_CASE("model and RTL stay equal under random traffic, aborts and resets") {
  const Implementation variant = implementation_under_test();
  for (uint32_t seed = 0; seed < seeds(9); ++seed) {
    CAPTURE(seed);
    Bench bench(variant, timing_for(seed), seed);
    bench.memory.write(TestMemory::kBase, random_bytes(bench.random, 8192));
    const auto traffic = [&] {
      for (unsigned jobs = 0; jobs < 120;) jobs += random_access(bench) ? 1 : 0;
      bench.shell->write(reg::kAbort, ~0U);
      bench.wait_until_idle();
    };
    REQUIRE_NOTHROW(traffic());
  }
}

TEST_CASE("the rate is the expected one, alone and on all streams") {
  const Implementation variant = implementation_under_test();
  const double alone = cycles_a_byte(variant, 1);
  CHECK(alone == Approx(variant.cycles_per_byte).epsilon(0.05));
  CHECK(cycles_a_byte(variant, variant.shell.streams) == Approx(alone).epsilon(0.05));
}
